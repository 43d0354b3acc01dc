// A result in words: its verdict, its working and its command.
const explorerWords = (() => {
  const { number, quantity } = explorerChart;
  const { modelFigures } = explorerBound;
  const LIMITS = { compute: "arithmetic", memory: "memory traffic", link: "the link" };
  const BINDS = { arithmetic: "arithmetic", weights: "the traffic of the weights", "kv-cache": "the traffic of the KV cache" };
  const PLACES = { "above-bound": "faster than these roofs allow", "near-bound": "near the bound", "below-bound": "below the bound" };

  const percent = (share) => `${number(100 * share)}%`;
  const time = (seconds) => quantity(seconds, "s");
  const pace = (tokens, seconds) => `${number(tokens / seconds)} tok/s`;

  function verdict(result) {
    const { stated, work, least, seconds } = result;
    const figures = work.model && modelFigures(result);
    const bound = figures ? pace(work.tokens, least) : time(least);
    const said = [`The bound${stated.count > 1 ? ` on ${stated.count} devices` : ""} is ${bound}, set by ${figures ? BINDS[figures.binds] : LIMITS[result.limit]}.`];
    if (seconds) {
      const yours = stated.timeBase === "token/s" ? pace(stated.time, 1) : quantity(stated.time, stated.timeBase);
      said.push(`Your ${yours} reaches ${percent(result.fraction)} of it: ${PLACES[result.verdict]}.`);
    }
    if (result.verdict === "near-bound" && result.fraction > work.kind.above) {
      said.push(figures ? "A server's prefill can spare or narrow that much arithmetic." : "A switch that reduces can beat a ring by that much.");
    }
    if (figures?.fits === false) said.push("But it does not fit in memory.");
    return said.join(" ");
  }

  function modelRows(result) {
    const { work, roofs, stated } = result;
    const { mfu, fits, ridgeBatch } = modelFigures(result);
    const { parameters, active, experts, attention } = work.model;
    const billions = (count) => `${number(count / 1e9)} billion`;
    const isDecoding = work.kind.name === "decode";
    return [
      ["Model", `${billions(parameters)} parameters, of which a token uses ${billions(active)}`],
      ["One step", `${work.tokens.toLocaleString("en")} token${work.tokens > 1 ? "s" : ""}, in at least ${time(result.least)}`],
      ["Weights read", quantity(work.weights, "B") + (work.format ? ` in ${work.format}` : "") + (experts && work.tokens > 1 ? ", if all tokens choose the same experts" : "")],
      work.kvCache && ["KV cache", quantity(work.kvCache, "B")],
      !(attention && stated.context) && ["Attention", `not counted without the ${attention ? "context" : "layers, the hidden width and the context"}`],
      ["Memory", `${quantity(work.memory, "B")} without activations${roofs.capacity ? `, which ${fits ? "fits" : "does not fit"} in ${quantity(roofs.capacity, "B")}` : ""}`],
      ridgeBatch && ["Batching", ridgeBatch === Infinity ? "at this context, no batch makes arithmetic bind" : `arithmetic binds from a batch of ${ridgeBatch.toLocaleString("en")}`],
      mfu && !isDecoding && ["MFU", `${percent(mfu)}, in PaLM's convention, which counts attention with no mask`],
    ];
  }

  function linkRows({ work, held, least, seconds, switchGain }) {
    const rates = (over) => `algorithm bandwidth ${quantity(work.array / over, "B/s")}, bus bandwidth ${quantity(work.linkBytes / over, "B/s")}`;
    return [
      ["Link", `${quantity(held.link.value, "B/s")} each way (${held.link.source})`],
      ["Traffic", `on a ring, ${work.kind.formula} times the array: ${quantity(work.linkBytes, "B")} each way`],
      ["At the bound", rates(least)],
      seconds && ["Yours", rates(seconds)],
      switchGain > 1 && ["Switch", `one that reduces lowers the bound to ${time(least / switchGain)}`],
    ];
  }

  function rooflineRows({ work, roofs, held, bytes, terms, level, stated }) {
    const [ofWork, ofTraffic] = work.texts?.map((text) => `${text} = `) ?? ["", ""];
    const roof = (found, unit) => (found ? `${quantity(found.value, unit)} (${found.source})` : "not known, so it sets no bound");
    const sizes = Object.entries(work.sizes ?? {}).filter(([, size]) => size !== true);
    const traffic = ofTraffic + quantity(work.bytes ?? 0, "B");
    return [
      work.flop && ["Peak P", roof(held.compute, "FLOP/s")],
      bytes && ["Bandwidth B", roof(held.memory, "B/s")],
      work.sizes && ["Sizes", `${work.kind.computes}: ${sizes.map((pair) => pair.join("\u00a0=\u00a0")).join(", ")}`],
      work.flop !== null && ["Work W", (work.flop ? ofWork : "") + quantity(work.flop, "FLOP")],
      bytes && ["Least traffic Q", bytes > work.bytes ? `${traffic}, raised to ${quantity(bytes, "B")} by the size of the cache` : traffic],
      work.flop && bytes && ["Intensity W/Q", `${number(work.flop / bytes)} FLOP/B`],
      terms.compute && terms.memory && ["Ridge P/B", `${number(held.compute.value / held.memory.value)} FLOP/B`],
      terms.compute && ["W/P", time(terms.compute)],
      terms.memory && ["Q/B", time(terms.memory)],
      level && ["Warm start", `The data are taken to start in ${level.name}.`],
      !level && !stated.cold && bytes && work.bytes <= roofs.cache && ["Warm start", "The data fit in the cache, so Q/B binds only a cold start."],
    ];
  }

  function working(result) {
    const { work, device, withFixed, band } = result;
    return [
      device?.path && ["Profile", device.name],
      ...(work.model ? modelRows(result) : []),
      ...(work.array ? linkRows(result) : rooflineRows(result)),
      withFixed && ["With the fixed cost", `${time(withFixed)}, which reaches ${percent(result.least / withFixed)} of the bound`],
      result.seconds && ["Near the bound", `${band.map(percent).join(" to ")} of it`],
      work.kind.good && ["Good runs", `reach ${work.kind.good.map(percent).join(" to ")} of a datasheet's bound`],
      ...result.roofs.notes.map((note) => ["Note", note]),
    ].filter(Boolean);
  }

  const quoted = (word) => (/^[\w./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

  // In parts that a line should not break.
  function command({ stated, device, work }, typed) {
    const options = {
      precision: "dtype", arithmetic: "dtype", engine: "unit", fixed: null,
      kernel: work.model ? "phase" : "kernel", time: stated.timeBase === "s" ? "time" : "rate",
      bus: stated.timeBase === "B/s" ? "bus" : null,
    };
    const words = Object.entries(device?.path ? { ...typed, device: `./${device.path}` } : typed).flatMap(([field, text]) => {
      const option = field in options ? options[field] : field.replaceAll("_", "-");
      return option && text !== "own" ? [text === "on" ? `--${option}` : `--${option} ${quoted(text)}`] : [];
    });
    return ["bookkit judge", ...words];
  }

  return { verdict, working, command };
})();
