"""The book's dialect of Markdown: its parser, and its directives."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from bookkit.errors import InputError

_DIRECTIVE = re.compile(r"\s*\{([^{}]+)\}(.*)")
_OPTION = re.compile(r" *:([\w-]+):(?: +(.*))?")


class Block(NamedTuple):
    """A directive; or, if `name` is empty, ordinary text; or, if it is "fence", fenced code."""

    name: str
    body: str
    argument: str = ""
    label: str = ""


@cache
def parser(inline: bool = True) -> MarkdownIt:
    found = MarkdownIt("commonmark").enable("table")
    for plugin in (
        myst_block_plugin,
        myst_role_plugin,
        footnote_plugin,
        dollarmath_plugin,
        colon_fence_plugin,
        amsmath_plugin,
        deflist_plugin,
    ):
        found.use(plugin)
    return found.disable(["footnote_inline", "footnote_tail", *([] if inline else ["inline"])])


def blocks(source: str) -> Iterator[Block]:
    """Split Markdown at its outermost fences."""
    lines, done = re.split(r"\r\n?|\n", source), 0
    for token in parser(inline=False).parse(source):
        if token.type not in ("fence", "colon_fence") or not token.map:
            continue
        start, end = token.map
        if end == start + 1 or not lines[end - 1].lstrip(" >").startswith(token.markup):
            raise InputError(f"the fence {lines[start].strip()!r} is never closed")
        yield Block("", "\n".join(lines[done:start]))
        done = end
        if directive := _DIRECTIVE.match(token.info):
            body = token.content.split("\n")
            options = [*filter(None, takewhile(bool, map(_OPTION.fullmatch, body)))]
            label = next((m[2] or "" for m in options if m[1] in ("label", "name")), "")
            text = "\n".join(body[len(options) :]).strip("\n")
            yield Block(directive[1], text, directive[2].strip(), label.strip())
        else:
            yield Block("fence", "\n".join(lines[start:end]))
    yield Block("", "\n".join(lines[done:]))


def directives(source: str, offset: int = 0) -> Iterator[tuple[str, range]]:
    """Yield the name and the lines of each directive, at any depth."""
    for token in parser(inline=False).parse(source):
        named = _DIRECTIVE.match(token.info) if token.type.endswith("fence") else None
        if named and token.map:
            start, end = (offset + line for line in token.map)
            yield named[1], range(start, end)
            if not named[1].startswith("code"):
                yield from directives(token.content, start + 1)


def footnotes(source: str) -> dict[str, range]:
    """Return the lines of each footnote that is written outside any directive, by its label."""
    return {
        token.meta["label"]: range(*token.map)
        for token in parser(inline=False).parse(source)
        if token.type == "footnote_reference_open" and token.map
    }
