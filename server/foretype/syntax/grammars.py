"""The languages that tree-sitter parses for us, and what a block and a definition are in each."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module

import tree_sitter

from foretype.syntax.overflow import overflows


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
    # The types of node that define a name.
    functions: str = ""
    types: str = ""
    values: str = ""
    # Whose kind of import it has, if we follow them.
    imports: str = ""

    @cached_property
    def kinds(self) -> dict[str, str]:
        """`function`, `type` or `value`, by the type of node."""
        kinds = {"function": self.functions, "type": self.types, "value": self.values}
        return {node: kind for kind, nodes in kinds.items() for node in nodes.split()}

    def parse(self, source: bytes) -> tree_sitter.Node:
        """Text that the parser would not survive gets the tree of one syntax error."""
        source = b")" if overflows(self.loader, source) else source
        return tree_sitter.Parser(load(self.loader)).parse(source).root_node


@cache
def load(loader: str) -> tree_sitter.Language:
    module, _, function = loader.partition(":")
    return tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())


PYTHON = Grammar(
    "python",
    "block function_definition class_definition if_statement elif_clause else_clause for_statement "
    "while_statement with_statement try_statement except_clause finally_clause match_statement case_clause",
    closers=(),
    filler="x",
    functions="function_definition",
    types="class_definition",
    values="assignment",
    imports="python",
)
JAVASCRIPT = Grammar(
    "javascript",
    "statement_block class_body switch_body",
    functions="function_declaration generator_function_declaration method_definition",
    types="class_declaration",
    values="variable_declarator assignment_expression field_definition pair",
    imports="ecmascript",
)
TYPESCRIPT = Grammar(
    "typescript:language_typescript",
    f"{JAVASCRIPT.blocks} interface_body enum_body object_type",
    functions=f"{JAVASCRIPT.functions} function_signature method_signature abstract_method_signature",
    types="class_declaration abstract_class_declaration interface_declaration enum_declaration type_alias_declaration",
    values=f"{JAVASCRIPT.values} public_field_definition property_signature enum_assignment",
    imports="ecmascript",
)
TSX = replace(TYPESCRIPT, loader="typescript:language_tsx")
GO = Grammar(
    "go",
    "block field_declaration_list interface_type expression_switch_statement type_switch_statement select_statement",
    functions="function_declaration method_declaration method_elem",
    types="type_spec type_alias",
    values="field_declaration const_spec var_spec",
    imports="go",
)
RUST = Grammar(
    "rust",
    "block declaration_list field_declaration_list enum_variant_list match_block",
    functions="function_item function_signature_item macro_definition",
    types="struct_item enum_item union_item trait_item type_item impl_item",
    values="field_declaration enum_variant const_item static_item",
    imports="rust",
)
C = Grammar(
    "c",
    "compound_statement field_declaration_list enumerator_list declaration_list",
    closers=("}", "};"),
    functions="function_definition preproc_function_def",
    types="struct_specifier class_specifier union_specifier enum_specifier type_definition",
    values="declaration field_declaration enumerator preproc_def",
)
CPP = replace(C, loader="cpp")
JAVA = Grammar(
    "java",
    "block class_body interface_body enum_body constructor_body switch_block",
    functions="method_declaration constructor_declaration",
    types="class_declaration interface_declaration enum_declaration record_declaration",
    values="field_declaration constant_declaration enum_constant",
)
CSHARP = Grammar(
    "c_sharp",
    "block declaration_list enum_member_declaration_list accessor_list switch_body",
    functions=f"{JAVA.functions} property_declaration",
    types=f"{JAVA.types} struct_declaration",
    values="variable_declarator enum_member_declaration",
)
PHP = Grammar(
    "php:language_php_only",
    "compound_statement declaration_list enum_declaration_list switch_block",
    functions="function_definition method_declaration",
    types="class_declaration interface_declaration trait_declaration enum_declaration",
    values="property_element const_element enum_case",
)
KOTLIN = Grammar(
    "kotlin",
    "block class_body enum_class_body lambda_literal when_expression",
    functions="function_declaration",
    types="class_declaration object_declaration",
    values="property_declaration class_parameter enum_entry",
)
RUBY = Grammar(
    "ruby",
    "body_statement method singleton_method class module do_block block do then else begin ensure if unless",
    closers=("end", "}"),
    filler="x",
    functions="method singleton_method",
    types="class module",
    values="assignment",
)
LUA = Grammar(
    "lua",
    "block function_declaration function_definition if_statement elseif_statement else_statement "
    "for_statement while_statement do_statement repeat_statement",
    closers=("end",),
    filler="x()",
    functions="function_declaration",
    values="variable_list",
)
BASH = Grammar(
    "bash",
    "compound_statement do_group if_statement elif_clause else_clause case_item",
    closers=("}", "fi", "done"),
    filler="x",
    functions="function_definition",
    values="variable_assignment",
)
