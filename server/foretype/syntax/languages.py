"""The language table: each language's names, files, comments and grammar."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from foretype.syntax import grammars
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


@dataclass(frozen=True)
class Language:
    # The ids that editors send for it, and the ends of its files' names, with spaces between them.
    ids: str
    endings: str
    comment: Comment
    grammar: Grammar | None = None
    interpreter: str = ""
    # False where `'` also marks a lifetime, a symbol or a transpose.
    single_quoted_strings: bool = True
    tabs: bool = False

    @property
    def name(self) -> str:
        return self.ids.partition(" ")[0]

    @property
    def family(self) -> str:
        """Languages of one family use each other's code."""
        return _FAMILIES.get(self.name, self.name)


_FAMILIES = {
    **dict.fromkeys(("javascriptreact", "typescript", "typescriptreact", "vue", "svelte"), "javascript"),
    **dict.fromkeys(("cpp", "cuda-cpp", "objective-c"), "c"),
    "kotlin": "java",
}
LANGUAGES = (
    Language("python", ".py .pyi .pyw", HASH, grammars.PYTHON, "python3"),
    Language("javascript", ".js .mjs .cjs", SLASHES, grammars.JAVASCRIPT, "node"),
    Language("javascriptreact jsx", ".jsx", SLASHES, grammars.JAVASCRIPT),
    Language("typescript", ".ts .mts .cts", SLASHES, grammars.TYPESCRIPT),
    Language("typescriptreact tsx", ".tsx", SLASHES, grammars.TSX),
    Language("go", ".go", SLASHES, grammars.GO, tabs=True),
    Language("rust", ".rs", SLASHES, grammars.RUST, single_quoted_strings=False),
    Language("c", ".c .h", SLASHES, grammars.C),
    Language("cpp cuda cuda-cpp", ".cpp .cc .cxx .hpp .hh .cu", SLASHES, grammars.CPP),
    Language("java", ".java", SLASHES, grammars.JAVA),
    Language("csharp cs c-sharp", ".cs", SLASHES, grammars.CSHARP),
    Language("ruby", ".rb .rake gemfile rakefile", HASH, grammars.RUBY, "ruby"),
    Language("php", ".php", Comment("//", hazards=("?>",)), grammars.PHP),
    Language("kotlin", ".kt .kts", SLASHES, grammars.KOTLIN),
    Language("lua", ".lua", DASHES, grammars.LUA, "lua"),
    Language("bash shellscript sh zsh", ".sh .bash .zsh", HASH, grammars.BASH, "bash"),
    Language("ada", ".adb .ads", DASHES, single_quoted_strings=False),
    Language("asm nasm", ".asm", Comment(";")),
    Language("bat dosbatch", ".bat .cmd", Comment("REM")),
    Language("clojure", ".clj .cljs .edn", SEMICOLONS, single_quoted_strings=False),
    Language("cmake", ".cmake cmakelists.txt", HASH),
    Language("coffeescript coffee", ".coffee", HASH),
    Language("crystal", ".cr", HASH),
    Language("css", ".css", C_BLOCK),
    Language("d", ".d", SLASHES),
    Language("dart", ".dart", SLASHES),
    Language("dockerfile", ".dockerfile dockerfile", HASH),
    Language("elixir", ".ex .exs", HASH, interpreter="elixir"),
    Language("elm", ".elm", DASHES, single_quoted_strings=False),
    Language("erlang", ".erl .hrl", PERCENT),
    Language("fish", ".fish", HASH, interpreter="fish"),
    Language("fortran", ".f90 .f95", Comment("!")),
    Language("fsharp", ".fs .fsx", SLASHES, single_quoted_strings=False),
    Language("gdscript", ".gd", HASH, tabs=True),
    Language("glsl hlsl wgsl", ".glsl .hlsl .wgsl", SLASHES),
    Language("graphql", ".graphql .gql", HASH),
    Language("groovy", ".groovy .gradle", SLASHES),
    Language("haskell", ".hs", DASHES, single_quoted_strings=False),
    Language("html", ".html .htm", MARKUP),
    Language("ini dosini", ".ini", Comment(";")),
    Language("json jsonc json5", ".json .jsonc .json5", SLASHES),
    Language("julia", ".jl", HASH, interpreter="julia", single_quoted_strings=False),
    Language("latex tex", ".tex", PERCENT, single_quoted_strings=False),
    Language("lisp commonlisp emacs-lisp", ".lisp .el", SEMICOLONS, single_quoted_strings=False),
    Language("makefile make", ".mk makefile", HASH, tabs=True),
    Language("markdown", ".md", MARKUP, single_quoted_strings=False),
    Language("matlab octave", "", PERCENT, single_quoted_strings=False),
    Language("nim", ".nim", HASH),
    Language("nix", ".nix", HASH, single_quoted_strings=False),
    Language("objective-c objc objective-cpp objcpp", ".m .mm", SLASHES),
    Language("ocaml", ".ml .mli", Comment("(*", "*)", ("(*",)), single_quoted_strings=False),
    Language("pascal", ".pas", SLASHES),
    Language("perl", ".pl .pm", HASH, interpreter="perl"),
    Language("powershell ps1", ".ps1", HASH),
    Language("proto protobuf", ".proto", SLASHES),
    Language("r", ".r", HASH, interpreter="Rscript"),
    Language("scala", ".scala .sbt", SLASHES),
    Language("scheme racket", ".scm .rkt", SEMICOLONS, single_quoted_strings=False),
    Language("scss sass less", ".scss .sass .less", SLASHES),
    Language("solidity", ".sol", SLASHES),
    Language("sql", ".sql", DASHES),
    Language("svelte", ".svelte", MARKUP),
    Language("swift", ".swift", SLASHES),
    Language("terraform hcl", ".tf .hcl", HASH),
    Language("toml", ".toml", HASH),
    Language("vb", ".vb", Comment("'"), single_quoted_strings=False),
    Language("verilog systemverilog", ".v .sv", SLASHES, single_quoted_strings=False),
    Language("vhdl", ".vhd .vhdl", DASHES, single_quoted_strings=False),
    Language("vim", ".vim", Comment('"')),
    Language("vue", ".vue", MARKUP),
    Language("xml xsl", ".xml .xsl .svg", MARKUP),
    Language("yaml", ".yaml .yml", HASH),
    Language("zig", ".zig", SLASHES),
)
_BY_ID = {id: language for language in LANGUAGES for id in language.ids.split()}
_BY_ENDING = {ending: language for language in LANGUAGES for ending in language.endings.split()}


def identify(language_id: str, file_name: str = "") -> Language:
    """The editor's word counts first, then the file's name."""
    name = PurePosixPath(file_name.lower())
    known = _BY_ID.get(language_id.lower()) or _BY_ENDING.get(name.name) or _BY_ENDING.get(name.suffix)
    return known or Language(language_id or "text", "", HASH, single_quoted_strings=False)
