// The roofs, the bound and the verdict, as bookkit.judge finds them. A browser test holds the two together.
const explorerBound = (() => {
  const { near, step } = explorerData;
  const { refuse } = explorerInputs;
  const ROOF_FIELDS = { compute: "peak", memory: "bandwidth", link: "link" };

  function fromDatasheet(device, { dtype, isProduct, isRequired, engine, threads }) {
    const found = dtype ? device.peaks[dtype][engine ?? (isProduct ? "product" : "streaming")] : null;
    const [value, source, ...notes] = found ?? [];
    const used = threads && device.cores && Math.min(threads, device.cores);
    const peak = used ? { value: (value * used) / device.cores, source: `${source} × ${used}/${device.cores} cores` } : { value, source };
    const lacksPeak = found === undefined && (isRequired || (engine && device.precisions.includes(dtype)));
    return { ...device, peak: found && peak, lacksPeak, notes: isRequired ? notes : [] };
  }

  // `device` is a datasheet, a profile, or nothing. A stated roof overrides that roof alone.
  function roofsFor(work, stated, device) {
    const isModel = work.kind.family === "model";
    const dtype = work.dtype ?? (isModel && step.precisions.find((name) => device?.precisions.includes(name)));
    const need = { ...stated, dtype, isModel, isProduct: work.kind.isProduct ?? true, isRequired: work.flop > 0 && !stated.peak };
    const own = !device ? { notes: [] } : device.roofs?.(need) ?? fromDatasheet(device, need);
    if (own.lacksPeak) {
      const has = device.precisions.join(", ").toUpperCase();
      const [field, advice] = device.precisions.includes(dtype)
        ? ["engine", ` on a ${stated.engine} unit. Choose the usual one`]
        : [isModel ? "arithmetic" : "precision", has ? `. Choose from ${has}, or state a peak` : ". State a peak"];
      refuse(field, `${device.name} has no ${dtype.toUpperCase()} peak${advice}.`);
    }
    const count = stated.count ?? 1;
    const either = (name) => (stated[name] ? { value: stated[name], source: "stated" } : own[name]);
    const total = (roof) => roof && { ...roof, value: roof.value * count, source: (count > 1 ? `${count} × ` : "") + roof.source };
    const levels = stated.bandwidth ? [] : own.levels ?? [];
    return {
      own, notes: own.notes, link: either("link"), peak: total(either("peak")), bandwidth: total(either("bandwidth")),
      reads: !stated.bandwidth && total(own.reads),
      cache: (stated.cache ?? own.cache) * count || null,
      capacity: (stated.capacity ?? own.capacity) * count || null,
      levels: levels.map((level) => ({ ...level, capacity: level.capacity * count, bandwidth: total(level.bandwidth), reads: total(level.reads) })),
    };
  }

  function levelHolding(footprint, { levels, cache }) {
    const measured = levels.findLast(({ isSlope }) => !isSlope)?.capacity;
    if (!footprint || !cache || (footprint > cache && cache < measured)) return null;
    return levels.find(({ capacity }) => footprint <= capacity);
  }

  // B, or less where the reads alone would take longer at the rate of a loop that only reads.
  function bandwidthFor({ bandwidth, reads }, bytes, read) {
    const allowed = reads && read ? (reads.value * bytes) / read : Infinity;
    if (!(allowed < bandwidth?.value)) return bandwidth;
    return { ...reads, value: allowed, source: reads.source + (read === bytes ? "" : ", times Q over the bytes read") };
  }

  function secondsOf(work, { time, timeBase, bus }) {
    if (!time || timeBase === "s") return time ?? null;
    const bytes = work.array ? (bus ? work.linkBytes : work.array) : work.bytes;
    const amounts = { "token/s": work.tokens, "FLOP/s": work.flop, "B/s": bytes };
    const usable = Object.keys(amounts).filter((unit) => amounts[unit]).join(" or ");
    if (!amounts[timeBase]) refuse("time", `A rate in ${timeBase} does not fit this work. Give a time, or a rate in ${usable}.`);
    return amounts[timeBase] / time;
  }

  function assess(stated, device) {
    const work = explorerWork.count(stated);
    const { kind, flop } = work;
    const roofs = roofsFor(work, stated, device);
    const isPastCache = kind.pastCache && roofs.cache && work.bytes > roofs.cache;
    const bytes = isPastCache ? Math.max(work.bytes, explorerWork.bytesPastCache(work.sizes, roofs.cache)) : work.bytes;
    const level = !stated.cold && levelHolding(work.bytes, roofs);
    const held = { compute: roofs.peak, memory: bandwidthFor(level || roofs, bytes, work.read), link: roofs.link };
    const amounts = { compute: flop, memory: bytes, link: work.linkBytes };
    const terms = Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, amount / held[name]?.value || 0]));
    const least = Math.max(...Object.values(terms));
    const needed = amounts[kind.needs] ? kind.needs : !least && (flop ? "compute" : "memory");
    if (needed && !terms[needed]) refuse(ROOF_FIELDS[needed], `The roof that bounds this is not known. State the ${ROOF_FIELDS[needed]}.`);

    const limit = Object.keys(terms).find((name) => terms[name] === least);
    const seconds = secondsOf(work, stated);
    const switchGain = limit === "link" && roofs.own.switchReduces !== false ? work.switchGain : 1;
    const gain = Math.min(limit === "link" ? switchGain : work.arithmeticGain ?? 1, least / terms.memory);
    const band = [kind.near ?? near[held[limit].measured ? "measured" : "other"], kind.above * gain];
    const fraction = seconds && least / seconds;
    // Rounded, so that a result exactly on a threshold does not hang on a float's last bit.
    const rounded = Number(fraction?.toFixed(12));
    const verdict = seconds && (rounded > band[1] ? "above-bound" : rounded >= band[0] ? "near-bound" : "below-bound");
    const withFixed = stated.fixed ? least + stated.fixed : null;
    return { stated, device, work, roofs, level, held, bytes, terms, least, limit, seconds, switchGain, band, fraction, verdict, withFixed };
  }

  // A model's result in its own terms, as in bookkit.judge.model_figures.
  function modelFigures({ work, held, roofs, seconds, limit }) {
    const gain = (work.flop * held.memory?.value) / held.compute?.value - work.kvCache;
    return {
      binds: limit === "compute" ? "arithmetic" : work.kvCache > work.weights ? "kv-cache" : "weights",
      mfu: seconds && held.compute ? work.usualFlop / seconds / held.compute.value : null,
      fits: roofs.capacity && work.memory <= roofs.capacity,
      ridgeBatch: work.kind.name !== "decode" || Number.isNaN(gain) ? null : gain > 0 ? Math.ceil(((work.weights * work.batch) / gain).toPrecision(12)) : Infinity,
    };
  }

  return { assess, modelFigures };
})();
