"""The languages that tree-sitter parses for us, and what a block is in each."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module

import tree_sitter


@dataclass(frozen=True)
class Grammar:
    # `module:function`, after `tree_sitter_`.
    loader: str
    # The types of node that hold statements or declarations, with spaces between them.
    blocks: str
    # What may be missing from the end of a block that is being typed.
    closers: tuple[str, ...] = ("}",)
    # A statement to stand in an empty block, where the tree has no node for one.
    filler: str = ""

    def parse(self, source: bytes) -> tree_sitter.Node:
        return tree_sitter.Parser(_load(self.loader)).parse(source).root_node


@cache
def _load(loader: str) -> tree_sitter.Language:
    module, _, function = loader.partition(":")
    return tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())


_JAVASCRIPT_BLOCKS = "statement_block class_body switch_body"
_TYPESCRIPT_BLOCKS = f"{_JAVASCRIPT_BLOCKS} interface_body enum_body object_type"
_C_BLOCKS = "compound_statement field_declaration_list enumerator_list declaration_list"

PYTHON = Grammar(
    "python",
    "block function_definition class_definition if_statement elif_clause else_clause for_statement "
    "while_statement with_statement try_statement except_clause finally_clause match_statement case_clause",
    closers=(),
    filler="x",
)
JAVASCRIPT = Grammar("javascript", _JAVASCRIPT_BLOCKS)
TYPESCRIPT = Grammar("typescript:language_typescript", _TYPESCRIPT_BLOCKS)
TSX = Grammar("typescript:language_tsx", _TYPESCRIPT_BLOCKS)
GO = Grammar(
    "go",
    "block field_declaration_list interface_type expression_switch_statement type_switch_statement select_statement",
)
RUST = Grammar("rust", "block declaration_list field_declaration_list enum_variant_list match_block")
C = Grammar("c", _C_BLOCKS, closers=("}", "};"))
CPP = Grammar("cpp", _C_BLOCKS, closers=("}", "};"))
JAVA = Grammar("java", "block class_body interface_body enum_body constructor_body switch_block")
CSHARP = Grammar("c_sharp", "block declaration_list enum_member_declaration_list accessor_list switch_body")
PHP = Grammar("php:language_php_only", "compound_statement declaration_list enum_declaration_list switch_block")
KOTLIN = Grammar("kotlin", "block class_body enum_class_body lambda_literal when_expression")
RUBY = Grammar(
    "ruby",
    "body_statement method singleton_method class module do_block block do then else begin ensure if unless",
    closers=("end", "}"),
    filler="x",
)
LUA = Grammar(
    "lua",
    "block function_declaration function_definition if_statement elseif_statement else_statement "
    "for_statement while_statement do_statement repeat_statement",
    closers=("end",),
    filler="x()",
)
BASH = Grammar(
    "bash",
    "compound_statement do_group if_statement elif_clause else_clause case_item",
    closers=("}", "fi", "done"),
    filler="x",
)
