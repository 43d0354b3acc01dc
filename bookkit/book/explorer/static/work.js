// Counts one call with the formulas that bookkit.workloads exports. Null is unknown.
const explorerWork = (() => {
  const { kinds, models, step, wordBytes } = explorerData;
  const { refuse } = explorerInputs;

  const product = (numbers) => numbers.reduce((a, b) => a * b, 1);
  const evaluate = (formula, sizes) => formula.reduce((sum, [factor, powers]) =>
    sum + factor * product(Object.entries(powers).map(([symbol, power]) => sizes[symbol] ** power)), 0);

  function convolution([b, c, ...sides], stated, groups = stated.groups ?? 1) {
    const k = stated.out_channels ?? c;
    if (!stated.filter) refuse("filter", "Give the size of the filter, such as 3x3.");
    if (c % groups || k % groups) refuse("groups", `The ${groups} groups must divide the ${c} channels and the ${k} output channels.`);
    const [taps, strides, gaps, pads] = ["filter", "stride", "dilation", "padding"].map((name) => {
      const values = stated[name] ?? [name === "padding" ? null : 1];
      if (![1, sides.length].includes(values.length)) refuse(name, `Give the ${name} as one size, or as ${sides.length}.`);
      return sides.map((_, i) => values[i % values.length]);
    });
    const outs = sides.map((side, i) => {
      const reach = gaps[i] * (taps[i] - 1) + 1;
      return Math.floor((side + (pads[i] === null ? reach - 1 : 2 * pads[i]) - reach) / strides[i]) + 1;
    });
    if (Math.min(...outs) < 1) refuse("filter", `A filter of ${taps.join("x")} does not fit in ${sides.join("x")}.`);
    const p = product(sides.map((side, i) => Math.min(side, outs[i] * taps[i])));
    return { b, c, k, p, q: product(outs), t: product(taps), g: groups > 1 && groups };
  }

  // Python rounds a half to the even side.
  const round = (x) => (x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

  function sparse(m, n, k, nonzeros) {
    if (!nonzeros) refuse("nonzeros", "Give the non-zeros as a count, or as a share such as 0.1%.");
    const z = nonzeros < 1 ? Math.max(round(nonzeros * m * k), 1) : nonzeros;
    if (z > m * k) refuse("nonzeros", `A matrix of ${m}x${k} has no room for ${z} non-zeros.`);
    return { z, m, n, k: Math.min(k, z) };
  }

  // The kernels whose symbols are not simply their dimensions. A symbol that is false is not used.
  const SIZES = {
    gemm: ([m, n, k], { batch }) => ({ b: batch > 1 && batch, m, n, k }),
    attention: ([b, h, L, d], { causal, kv_heads: heads = h, kv_length: keys = L }) => {
      if (h % heads) refuse("kv_heads", `The KV heads must divide the ${h} heads of the queries.`);
      if (causal && keys < L) refuse("kv_length", `Under a causal mask the KV length cannot be less than the ${L} queries.`);
      return { b, h, L, d, h_kv: heads !== h && heads, L_kv: keys !== L && keys, causal: Boolean(causal) };
    },
    conv: convolution,
    depthwise: (shape, stated) => convolution(shape, stated, shape[1]),
    batchnorm: (shape) => ({ n: product(shape) / shape[1], c: shape[1] }),
    spmv: ([m, k], { nonzeros }) => sparse(m, 1, k, nonzeros),
    spmm: ([m, n, k], { nonzeros }) => sparse(m, n, k, nonzeros),
    stencil: (shape, { points }) => ({ p: points ?? 2 * shape.length + 1, n: product(shape) }),
  };

  function kernel(kind, stated) {
    let shape = stated.shape ?? [];
    if (kind.isSquare && shape.length === 1) shape = kind.dimensions.map(() => shape[0]);
    if (!kind.ranks.includes(shape.length)) refuse("shape", `Give the shape as ${kind.shapeForm}, such as ${kind.example.shape}.`);
    const own = SIZES[kind.name]?.(shape, stated) ?? Object.fromEntries(kind.dimensions.map((name, i) => [name, shape[i]]));
    const [w, out] = [wordBytes[stated.precision], wordBytes[stated.out_dtype ?? stated.precision]];
    const all = { ...own, w, w_out: out !== w && out, backward: Boolean(stated.backward) };
    const sizes = Object.fromEntries(Object.entries(all).filter(([, size]) => size));
    const formulas = kind.variants[Object.keys(sizes).sort().join(" ")];
    const [flop, read, written] = ["flop", "read", "written"].map((name) => evaluate(formulas[name], sizes));
    return { kind, dtype: stated.precision, flop, bytes: read + written, read, sizes, texts: formulas.texts };
  }

  // Smith et al.'s bound on C = AB, as in bookkit.models.io_bounds.
  function bytesPastCache({ b = 1, m, n, k, w }, cache) {
    const reads = (2 * m * n * k) / Math.sqrt(cache / w) - (2 * cache) / w - m * n;
    return b * w * (Math.max(reads, m * k + k * n) + m * n);
  }

  function own(kind, { flop = null, bytes = null, written = null, precision }) {
    if (!flop && !bytes) refuse("flop", "Give the work, the traffic, or both.");
    if (written > bytes) refuse("written", "The bytes written are a part of the traffic, which counts reads plus writes.");
    return { kind, dtype: precision, flop, bytes, read: written === null ? null : bytes - written };
  }

  function collective(kind, { count = 1, bytes: array }) {
    if (count < 2) refuse("count", `${kind.name} runs between devices. Give their number, 2 or more.`);
    if (!array) refuse("bytes", "Give the size of the whole array, such as 1 GB.");
    const factor = evaluate(kind.factor, { n: count });
    const switchGain = kind.switchFactor ? Math.max(factor / evaluate(kind.switchFactor, { n: count }), 1) : 1;
    return { kind, flop: null, bytes: null, array, factor, switchGain, linkBytes: array * factor };
  }

  function modelOfSize({ parameters, active_parameters: active, layers, hidden }) {
    if (!(parameters >= 1e4)) refuse("parameters", "Give the parameters. Seven billion is 7B or 7e9.");
    if (active > parameters || active < 1e4) refuse("active_parameters", "The active parameters are a part of the parameters, such as 3B of 30B.");
    if (!layers !== !hidden) refuse(layers ? "hidden" : "layers", "Attention is counted from both the layers and the hidden width. Give the other.");
    return {
      parameters, dense: active ? 0 : parameters, active: active ?? parameters,
      experts: active && { parameters, share: active / parameters },
      attention: layers && { layers, width: hidden, windowed_layers: 0 },
    };
  }

  // The bytes of the weights that a step reads, and of them all.
  function weightBytes({ parameters, dense, experts }, format, bits, size) {
    const routed = experts?.parameters ?? 0;
    let [expert, other] = Array(2).fill(size ? size / parameters : bits / 8);
    // Checkpoints in MXFP4 quantise their experts alone.
    if (format === "mxfp4" && routed && dense && !(size < (parameters * bits) / 8)) {
      expert = bits / 8;
      other = size ? (size - routed * expert) / (parameters - routed) : 2;
    }
    return [dense * other + routed * (experts?.share ?? 0) * expert, (parameters - routed) * other + routed * expert];
  }

  // One sequence's forward FLOP with and without the mask, and the values in its KV cache.
  function attentionOf({ layers, width, cached, window, windowed_layers: windowed }, context, isDecoding) {
    const seen = Math.min(context, window ?? context);
    const kept = (layers - windowed) * context + windowed * seen;
    const scores = (queries, keys) => evaluate(step.unmasked, { width, queries, keys });
    const causal = (queries) => evaluate(step.causal, { width, queries });
    const masked = isDecoding ? scores(1, kept) : layers * causal(context) - windowed * causal(context - seen);
    return [masked, isDecoding ? masked : layers * scores(context, context), kept * (cached ?? 0)];
  }

  function modelStep(phase, stated) {
    const model = models[stated.model] ?? modelOfSize(stated);
    const { batch = 1, context, arithmetic: dtype, weight_bytes: size, timeBase } = stated;
    const [isDecoding, isTraining] = [phase.name === "decode", phase.name === "train"];
    const statedBits = (8 * size) / model.parameters;
    if (statedBits < 0.5 || statedBits > 80) refuse("weight_bytes", `That size gives each parameter ${statedBits.toPrecision(3)} bits. Check it, and its unit.`);
    if (timeBase === "s" && !isDecoding && !context) refuse("context", "A step's time needs the step's size. Give the context.");
    if (timeBase === "s" && isTraining && !stated.batch) refuse("batch", "A step's time needs the step's size. Give the batch, over all devices.");
    if (timeBase === "B/s" && !isDecoding) refuse("time", `A rate in bytes says little of ${phase.name}. Give tok/s or TFLOP/s.`);

    const format = stated.weights ?? dtype ?? model.releasedAs;
    const bits = format ? step.bits[format] ?? 8 * wordBytes[format] : 16;
    const [weights, allWeights] = weightBytes(model, format, bits, size);
    const tokens = batch * (isDecoding ? 1 : context ?? 1);
    const passes = isTraining ? step.trainingPasses : 1;
    const [masked, unmasked, kept] = model.attention && context ? attentionOf(model.attention, context, isDecoding) : [0, 0, 0];
    const flopWith = (attention) => passes * (evaluate(step.forward, { weights: model.active, tokens }) + batch * attention);
    // A rate in FLOP/s was counted by its author, most often with no mask.
    const [flop, usualFlop] = [flopWith(timeBase === "FLOP/s" ? unmasked : masked), flopWith(unmasked)];
    const kvCache = isTraining ? 0 : (batch * kept * (step.bits[stated.kv_dtype] ?? 16)) / 8;

    let [read, written] = isDecoding ? [weights + kvCache, 0] : [weights, kvCache];
    if (isTraining) [read, written] = step.trainingWords.map((words) => words * weights);
    const isSized = isDecoding || (context && (!isTraining || stated.batch));
    const kind = { ...phase };
    const spared = evaluate(step.forward, { weights: model.output ?? 0, tokens: tokens - (context ? batch : 0) });
    const narrower = bits < 16 && !dtype ? step.quantisedPrefillGain : 1;
    const arithmeticGain = phase.name === "prefill" ? (flop / (flop - spared)) * narrower : 1;
    if (isTraining) kind.near = Math.min(phase.near / flopWith(masked), step.nearMfu / usualFlop) * flop;
    return {
      kind, dtype, flop, arithmeticGain, bytes: isSized ? read + written : null, read: isSized ? read : null,
      model, format: size ? null : format ?? "16 bits", tokens, usualFlop, weights, kvCache, batch,
      memory: isTraining ? step.trainingBytes * model.parameters : allWeights + kvCache,
    };
  }

  const FAMILIES = { kernel, own, collective, model: modelStep };
  const count = (stated) => FAMILIES[kinds[stated.kernel].family](kinds[stated.kernel], stated);

  return { count, bytesPastCache };
})();
