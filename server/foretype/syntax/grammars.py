"""Parsing with tree-sitter: whole or in steps, and guarded against text that would crash the parser."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import count

from tree_sitter import Language, Node, Parser

_BYTES_PER_READ = 1000
# tree-sitter reports its progress after each hundred operations.
_REPORTS_PER_STEP = 10


@dataclass(frozen=True)
class Grammar:
    """A parser, and the part that each type of node plays. Types of node are listed with spaces between them."""

    # `module` or `module:function`, after `tree_sitter_`.
    loader: str
    # Nodes that a suggestion of several lines may fill.
    blocks: str
    # Nodes whose children are statements, which compression may leave out.
    bodies: str
    # Nodes whose children compression may leave out, if each takes its comma along.
    lists: str = ""
    # Children of a body that are no statements, and stay with what is around them.
    fixed: str = ""
    comments: str = "comment line_comment block_comment"
    # Nodes that belong to the statement after them.
    decorators: str = ""
    # Definitions, which outlines list. Compression makes a chunk of each function and type.
    functions: str = ""
    types: str = ""
    values: str = ""
    # Functions for outlines alone: prototypes, macros and properties are too slight to be chunks.
    signatures: str = ""
    # Functions and types for compression alone: an outline lists the value that names them.
    anonymous_functions: str = ""
    anonymous_types: str = ""
    # The fields that may hold a definition's name. An outline takes the first that the node has.
    name_fields: str = "name declarator left property key type"
    # The texts that may be missing from the end of a block that is being typed.
    closers: tuple[str, ...] = ("}",)
    # A statement to parse in an empty block, where the tree would have no node for the block.
    filler: str = ""
    # A statement that does nothing, for compression to print where a block cannot be empty.
    no_op: str = ""
    # A pattern that opens a here-document, if the tree sets its text apart from the statement.
    heredoc: bytes = b""
    # The kind of its imports in `imports.py`, if they are followed.
    imports: str = ""
    # Whether a text would overflow the fixed state of the grammar's scanner, and so crash the process.
    overflows: Callable[[bytes], object] = lambda _: False

    @cached_property
    def kinds(self) -> dict[str, str]:
        """`function`, `type` or `value`, by the type of node."""
        kinds = {"function": f"{self.functions} {self.signatures}", "type": self.types, "value": self.values}
        return {node: kind for kind, nodes in kinds.items() for node in nodes.split()}

    @cached_property
    def compiled(self) -> Language:
        module, _, function = self.loader.partition(":")
        return Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())

    def parse(self, source: bytes) -> Node:
        """Text that the parser would not survive gets the tree of one syntax error."""
        return Parser(self.compiled).parse(b")" if self.overflows(source) else source).root_node

    def parse_in_steps(self, source: bytes) -> Generator[None, None, Node]:
        """tree-sitter takes up a halted parse where it left off, but can halt only if it reads through a function."""
        if len(source) <= _BYTES_PER_READ or self.overflows(source):
            return self.parse(source)
        parser, reports = Parser(self.compiled), count(1)
        while True:
            # A halted parse raises ValueError.
            with suppress(ValueError):
                return parser.parse(
                    lambda offset, _: source[offset : offset + _BYTES_PER_READ],
                    progress_callback=lambda *_: next(reports) % _REPORTS_PER_STEP == 0,
                ).root_node
            yield
