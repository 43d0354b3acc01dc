"""A slow, plain model of the cache simulator's rules, sharing no code with it."""

from collections import OrderedDict, defaultdict


class Model:
    def __init__(self, levels, line_bytes, fetch_on_store=True):
        self.line_bytes, self.fetch_on_store = line_bytes, fetch_on_store
        self.ways = [level.ways or level.size_bytes // line_bytes for level in levels]
        self.lines = [level.size_bytes // line_bytes for level in levels]
        self.sets = [defaultdict(OrderedDict) for _ in levels]

    def touch(self, depth, line, dirty, fetch):
        if depth == len(self.sets):
            return
        held = self.sets[depth][line % (self.lines[depth] // self.ways[depth])]
        if line not in held and fetch:
            self.read[depth] += self.line_bytes
            self.touch(depth + 1, line, dirty=False, fetch=True)
        held[line] = held.pop(line, False) or dirty
        if len(held) > self.ways[depth]:
            victim, was_dirty = held.popitem(last=False)
            if was_dirty:
                self.write_down(depth, victim)

    def write_down(self, depth, line):
        self.written[depth] += self.line_bytes
        self.touch(depth + 1, line, dirty=True, fetch=False)

    def run(self, trace, write_back=True):
        """Bytes read and written below each level, for a list of (address, is_store)."""
        self.read, self.written = [0] * len(self.sets), [0] * len(self.sets)
        for address, store in trace:
            self.touch(0, address // self.line_bytes, store, self.fetch_on_store or not store)
        for depth, sets in enumerate(self.sets if write_back else []):
            for _, held in sorted(sets.items()):
                for line in [line for line, dirty in held.items() if dirty]:
                    held[line] = False
                    self.write_down(depth, line)
        return list(zip(self.read, self.written, strict=True))


def traffic(counts):
    return [(boundary.read_bytes, boundary.written_bytes) for boundary in counts.boundaries]
