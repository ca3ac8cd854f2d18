"""The language table: one entry for each language, with all that lexing, blocks, outlines and compression need."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath

from foretype.syntax.grammars import Grammar


@dataclass(frozen=True)
class Comment:
    start: str
    end: str = ""
    # Other text that would end the comment, or open a nested one.
    hazards: tuple[str, ...] = ()


HASH = Comment("#")
SLASHES = Comment("//")
DASHES = Comment("--")
SEMICOLONS = Comment(";;")
PERCENT = Comment("%")
C_BLOCK = Comment("/*", "*/")
MARKUP = Comment("<!--", "-->", ("--!>",))


@dataclass(frozen=True, eq=False)
class Language:
    # The ids that editors send for it, and the ends of its files' names, with spaces between them.
    ids: str
    endings: str
    comment: Comment
    grammar: Grammar | None = None
    interpreter: str = ""
    # Pygments's name for it, if that is not the first id.
    lexer: str = ""
    # A pattern for the characters that the lexer misreads, and is shown as spaces.
    misread: str = ""
    # The name of its family, if that is not its own.
    kin: str = ""
    # The words that begin a line to close a block, and to go on to its next branch.
    closers: str = ""
    branches: str = "else finally"
    has_tags: bool = False
    # Whether indentation alone makes its blocks.
    offside: bool = False
    tabs: bool = False
    # A pattern for the lines after which indentation must be a tab.
    tab_after: str = ""
    # Whether a bracket can close that nothing opened, as in the shell's `case`.
    lone_closers: bool = False
    # Whether a value, and so a secret, can stand without quotes.
    unquoted: bool = False
    # False for prose and data, which the typing replay leaves out.
    is_code: bool = True

    @property
    def name(self) -> str:
        return self.ids.partition(" ")[0]

    @property
    def family(self) -> str:
        """Languages of one family use each other's code."""
        return self.kin or self.name

    def is_comment(self, line: str) -> bool:
        return line.lstrip().startswith(self.comment.start)


# A tag's slash, which Pygments takes for a regular expression's, and an apostrophe in an element's text.
_JSX = r"(?<=<)/(?=[\w.:-]*>)|(?<![(,=] )(?<![(,=])/(?=>)|(?<=[a-zA-Z])'(?=[a-z])"
# fmt: off
LANGUAGES = (
    Language("python", ".py .pyi .pyw", HASH, interpreter="python3", branches="else elif except finally", offside=True,
             grammar=Grammar(
        "python", imports="python", closers=(), filler="x", no_op="...",
        blocks="block function_definition class_definition if_statement elif_clause else_clause for_statement "
            "while_statement with_statement try_statement except_clause finally_clause match_statement case_clause",
        bodies="module block", lists="dictionary list set tuple", fixed="block elif_clause else_clause",
        decorators="decorator", functions="function_definition", types="class_definition", values="assignment",
        # The scanner keeps each level of indentation. Python itself stops at 100.
        overflows=lambda source: len(set(re.findall(rb"[\n\r\f](?:[ \t]|\\\r?\n)*+", source))) > 250,
    )),
    Language("javascript", ".js .mjs .cjs", SLASHES, interpreter="node", has_tags=True, misread=_JSX,
             grammar=(_JS := Grammar(
        "javascript", imports="ecmascript", blocks="statement_block class_body switch_body",
        bodies="program statement_block class_body switch_body switch_case switch_default",
        lists="array object", fixed="statement_block else_clause", decorators="decorator",
        functions="function_declaration generator_function_declaration method_definition", types="class_declaration",
        values="variable_declarator assignment_expression field_definition pair",
        anonymous_functions="function_expression arrow_function", anonymous_types="class",
    ))),
    Language("javascriptreact jsx", ".jsx", SLASHES, _JS, kin="javascript", lexer="javascript", has_tags=True,
             misread=_JSX),
    Language("typescript", ".ts .mts .cts", SLASHES, kin="javascript", grammar=(_TS := replace(
        _JS, loader="typescript:language_typescript", blocks=f"{_JS.blocks} interface_body enum_body object_type",
        bodies=f"{_JS.bodies} interface_body object_type", lists=f"{_JS.lists} enum_body",
        signatures="function_signature method_signature abstract_method_signature",
        types=f"{_JS.types} abstract_class_declaration interface_declaration enum_declaration type_alias_declaration",
        values="variable_declarator assignment_expression pair public_field_definition property_signature "
            "enum_assignment",
    ))),
    Language("typescriptreact tsx", ".tsx", SLASHES, replace(_TS, loader="typescript:language_tsx"), kin="javascript",
             lexer="typescript", has_tags=True, misread=_JSX),
    Language("go", ".go", SLASHES, tabs=True, grammar=Grammar(
        "go", imports="go",
        blocks="block field_declaration_list interface_type expression_switch_statement type_switch_statement "
            "select_statement",
        bodies="source_file block statement_list field_declaration_list interface_type import_spec_list var_spec_list "
            "const_declaration expression_switch_statement type_switch_statement expression_case type_case "
            "default_case",
        lists="literal_value", fixed="block statement_list package_clause",
        functions="function_declaration method_declaration", signatures="method_elem", types="type_spec type_alias",
        values="field_declaration const_spec var_spec", anonymous_functions="func_literal",
    )),
    Language("rust", ".rs", SLASHES, Grammar(
        "rust", imports="rust", blocks="block declaration_list field_declaration_list enum_variant_list match_block",
        bodies="source_file block declaration_list field_declaration_list match_block",
        lists="array_expression enum_variant_list field_initializer_list", fixed="block else_clause",
        decorators="attribute_item", functions="function_item", signatures="function_signature_item macro_definition",
        types="struct_item enum_item union_item trait_item type_item impl_item",
        values="field_declaration enum_variant const_item static_item",
    )),
    Language("c", ".c .h", SLASHES, _C := Grammar(
        "c", closers=("}", "};"), blocks="compound_statement field_declaration_list enumerator_list declaration_list",
        bodies="translation_unit compound_statement declaration_list field_declaration_list case_statement "
            "preproc_if preproc_ifdef preproc_else",
        lists="enumerator_list initializer_list", fixed="compound_statement else_clause",
        functions="function_definition", signatures="preproc_function_def",
        types="struct_specifier union_specifier enum_specifier type_definition",
        values="declaration field_declaration enumerator preproc_def",
    )),
    Language("cpp cuda cuda-cpp", ".cpp .cc .cxx .hpp .hh .cu", SLASHES, kin="c", grammar=replace(
        _C, loader="cpp", lists=f"{_C.lists} field_initializer_list", types=f"{_C.types} class_specifier",
    )),
    Language("java", ".java", SLASHES, Grammar(
        "java", blocks="block class_body interface_body enum_body constructor_body switch_block",
        bodies="program block class_body interface_body enum_body_declarations constructor_body switch_block "
            "switch_block_statement_group",
        lists="array_initializer enum_body", fixed="block switch_label",
        functions="method_declaration constructor_declaration",
        types="class_declaration interface_declaration enum_declaration record_declaration",
        values="field_declaration constant_declaration enum_constant",
    )),
    Language("csharp cs c-sharp", ".cs", SLASHES, Grammar(
        "c_sharp", blocks="block declaration_list enum_member_declaration_list accessor_list switch_body",
        bodies="compilation_unit block declaration_list switch_body switch_section preproc_if preproc_else",
        lists="enum_member_declaration_list initializer_expression", fixed="block preproc_region preproc_endregion",
        functions="method_declaration constructor_declaration local_function_statement",
        signatures="property_declaration", values="variable_declarator enum_member_declaration",
        types="class_declaration interface_declaration enum_declaration record_declaration struct_declaration",
    )),
    Language("ruby", ".rb .rake gemfile rakefile", HASH, interpreter="ruby", closers="end",
             branches="else elsif rescue ensure", grammar=Grammar(
        "ruby", closers=("end", "}"), filler="x", heredoc=rb"<<[~-]?[\"'`A-Za-z_]",
        blocks="body_statement method singleton_method class module do_block block do then else begin ensure if unless",
        bodies="program body_statement block_body do then else begin", lists="array hash",
        fixed="body_statement block block_body else rescue ensure",
        functions="method singleton_method", types="class module", values="assignment",
        # The scanner keeps the word that ends each open here-document.
        overflows=lambda source: re.search(rb"<<[~-]?[\"'`A-Za-z_].{500}", source),
    )),
    Language("php", ".php", Comment("//", hazards=("?>",)), closers="endif endfor endforeach",
             branches="else elseif finally", has_tags=True, grammar=Grammar(
        "php:language_php_only", blocks="compound_statement declaration_list enum_declaration_list switch_block",
        bodies="program compound_statement declaration_list switch_block case_statement match_block",
        lists="array_creation_expression", fixed="compound_statement else_clause php_tag",
        functions="function_definition method_declaration", anonymous_functions="arrow_function",
        types="class_declaration interface_declaration trait_declaration enum_declaration",
        values="property_element const_element enum_case",
    )),
    Language("kotlin", ".kt .kts", SLASHES, kin="java", grammar=Grammar(
        "kotlin", blocks="block class_body enum_class_body lambda_literal when_expression",
        bodies="source_file block class_body lambda_literal when_expression", fixed="block",
        functions="function_declaration secondary_constructor", types="class_declaration object_declaration",
        values="property_declaration class_parameter enum_entry",
    )),
    Language("lua", ".lua", DASHES, interpreter="lua", closers="end", branches="else elseif", grammar=Grammar(
        "lua", closers=("end",), filler="x()",
        blocks="block function_declaration function_definition if_statement elseif_statement else_statement "
            "for_statement while_statement do_statement repeat_statement",
        bodies="chunk block", lists="table_constructor", fixed="block",
        functions="function_declaration", anonymous_functions="function_definition", values="variable_list",
    )),
    # Pygments takes a `#` within a word for a comment.
    Language("bash shellscript sh zsh", ".sh .bash .zsh", HASH, interpreter="bash", closers="fi done esac",
             branches="else elif", misread=r"(?<=[^\s;])#", lone_closers=True, unquoted=True, grammar=Grammar(
        "bash", closers=("}", "fi", "done"), filler="x", no_op=":",
        blocks="compound_statement do_group if_statement elif_clause else_clause case_item",
        bodies="program compound_statement do_group if_statement elif_clause else_clause case_statement case_item",
        fixed="compound_statement elif_clause else_clause case_item",
        functions="function_definition", values="variable_assignment",
    )),
    Language("scala", ".scala .sbt", SLASHES, Grammar(
        "scala", filler="x", no_op="() // ...", name_fields="name pattern",
        blocks="block template_body with_template_body enum_body case_block case_clause function_definition "
            "extension_definition val_definition var_definition lambda_expression colon_argument if_expression "
            "for_expression while_expression try_expression catch_clause finally_clause",
        bodies="compilation_unit block indented_block template_body case_clause", fixed="block self_type",
        functions="function_definition", signatures="function_declaration",
        types="class_definition object_definition trait_definition enum_definition type_definition",
        values="val_definition var_definition val_declaration var_declaration class_parameter simple_enum_case "
            "full_enum_case",
    )),
    Language("ada", ".adb .ads", DASHES, closers="end", branches="else elsif"),
    Language("asm nasm", ".asm", Comment(";")),
    Language("astro", ".astro", MARKUP, lexer="html", has_tags=True, kin="javascript"),
    Language("bat dosbatch", ".bat .cmd", Comment("REM"), unquoted=True),
    Language("clojure", ".clj .cljs .edn", SEMICOLONS),
    Language("cmake", ".cmake cmakelists.txt", HASH),
    Language("coffeescript coffee", ".coffee", HASH),
    Language("crystal", ".cr", HASH, closers="end", branches="else elsif rescue ensure"),
    Language("css", ".css", C_BLOCK),
    Language("d", ".d", SLASHES),
    Language("dart", ".dart", SLASHES),
    Language("dockerfile", ".dockerfile dockerfile", HASH, unquoted=True),
    Language("elixir", ".ex .exs", HASH, interpreter="elixir", closers="end", branches="else rescue"),
    Language("elm", ".elm", DASHES),
    Language("erlang", ".erl .hrl", PERCENT, closers="end"),
    Language("fish", ".fish", HASH, interpreter="fish", closers="end", unquoted=True),
    Language("fortran", ".f90 .f95", Comment("!"), closers="end endif"),
    Language("fsharp", ".fs .fsx", SLASHES),
    Language("gdscript", ".gd", HASH, tabs=True, branches="else elif", offside=True),
    Language("glsl hlsl wgsl", ".glsl .hlsl .wgsl", SLASHES),
    Language("graphql", ".graphql .gql", HASH),
    Language("groovy", ".groovy .gradle", SLASHES),
    Language("haskell", ".hs", DASHES),
    Language("html", ".html .htm", MARKUP, branches="", has_tags=True, unquoted=True),
    Language("ini dosini", ".ini", Comment(";"), unquoted=True, is_code=False),
    Language("json jsonc json5", ".json .jsonc .json5", SLASHES, is_code=False),
    Language("julia", ".jl", HASH, interpreter="julia", closers="end", branches="else elseif finally"),
    Language("latex tex", ".tex", PERCENT, branches="", is_code=False),
    Language("lisp commonlisp emacs-lisp", ".lisp .el", SEMICOLONS),
    Language("makefile make", ".mk makefile", HASH, tabs=True, closers="endif",
             tab_after=r"[^\s#][^=]*:(?!:?=)|\t", unquoted=True),
    Language("markdown", ".md", MARKUP, branches="", has_tags=True, unquoted=True, is_code=False),
    Language("matlab octave", "", PERCENT, closers="end endif endfor endfunction", branches="else elseif"),
    Language("nim", ".nim", HASH, branches="else elif except finally", offside=True),
    Language("nix", ".nix", HASH),
    Language("objective-c objc objective-cpp objcpp", ".m .mm", SLASHES, kin="c"),
    Language("ocaml", ".ml .mli", Comment("(*", "*)", ("(*",)), closers="end done"),
    Language("pascal", ".pas", SLASHES, closers="end", branches="else except finally"),
    Language("perl", ".pl .pm", HASH, interpreter="perl", branches="else elsif"),
    Language("powershell ps1", ".ps1", HASH, unquoted=True),
    Language("proto protobuf", ".proto", SLASHES),
    Language("r", ".r", HASH, interpreter="Rscript"),
    Language("scheme racket", ".scm .rkt", SEMICOLONS),
    Language("scss sass less", ".scss .sass .less", SLASHES),
    Language("solidity", ".sol", SLASHES),
    Language("sql", ".sql", DASHES),
    Language("svelte", ".svelte", MARKUP, lexer="html", has_tags=True, kin="javascript"),
    Language("swift", ".swift", SLASHES),
    Language("terraform hcl", ".tf .hcl", HASH),
    Language("toml", ".toml", HASH, is_code=False),
    Language("vb", ".vb", Comment("'"), lexer="vb.net"),
    Language("verilog systemverilog", ".v .sv", SLASHES, closers="end endfunction"),
    Language("vhdl", ".vhd .vhdl", DASHES, closers="end", branches="else elsif"),
    Language("vim", ".vim", Comment('"'), closers="endif endfor endfunction", branches="else elseif finally"),
    Language("vue", ".vue", MARKUP, lexer="html", has_tags=True, kin="javascript"),
    Language("xml xsl", ".xml .xsl .svg", MARKUP, branches="", has_tags=True, unquoted=True, is_code=False),
    Language("yaml", ".yaml .yml", HASH, branches="", unquoted=True, is_code=False),
    Language("zig", ".zig", SLASHES),
)
# fmt: on
_BY_ID = {id: language for language in LANGUAGES for id in language.ids.split()}
_BY_ENDING = {ending: language for language in LANGUAGES for ending in language.endings.split()}


def identify(language_id: str, file_name: str = "") -> Language:
    """The editor's word counts first, then the file's name."""
    name = PurePosixPath(file_name.lower())
    known = _BY_ID.get(language_id.lower()) or _BY_ENDING.get(name.name) or _BY_ENDING.get(name.suffix)
    return known or _unlisted(language_id or "text")


@lru_cache(256)
def _unlisted(name: str) -> Language:
    return Language(name, "", HASH, lexer="text", branches="", has_tags=True)
