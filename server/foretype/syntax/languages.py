"""The language table: each language's names, files, comments and grammar."""

from dataclasses import dataclass
from functools import lru_cache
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
    # The words that begin a line to close a block, and to go on to its next branch.
    closers: str = ""
    branches: str = "else finally"
    has_tags: bool = False
    # Whether indentation alone makes its blocks.
    offside: bool = False
    tabs: bool = False
    # A pattern for the lines after which indentation must be a tab.
    tab_after: str = ""

    @property
    def name(self) -> str:
        return self.ids.partition(" ")[0]

    @property
    def family(self) -> str:
        """Languages of one family use each other's code."""
        return _FAMILIES.get(self.name, self.name)

    def is_comment(self, line: str) -> bool:
        return line.lstrip().startswith(self.comment.start)


_FAMILIES = {
    **dict.fromkeys(("javascriptreact", "typescript", "typescriptreact", "vue", "svelte", "astro"), "javascript"),
    **dict.fromkeys(("cpp", "cuda-cpp", "objective-c"), "c"),
    "kotlin": "java",
}
LANGUAGES = (
    Language(
        "python", ".py .pyi .pyw", HASH, grammars.PYTHON, "python3", branches="else elif except finally", offside=True
    ),
    Language("javascript", ".js .mjs .cjs", SLASHES, grammars.JAVASCRIPT, "node", has_tags=True),
    Language("javascriptreact jsx", ".jsx", SLASHES, grammars.JAVASCRIPT, lexer="javascript", has_tags=True),
    Language("typescript", ".ts .mts .cts", SLASHES, grammars.TYPESCRIPT),
    Language("typescriptreact tsx", ".tsx", SLASHES, grammars.TSX, lexer="typescript", has_tags=True),
    Language("go", ".go", SLASHES, grammars.GO, tabs=True),
    Language("rust", ".rs", SLASHES, grammars.RUST),
    Language("c", ".c .h", SLASHES, grammars.C),
    Language("cpp cuda cuda-cpp", ".cpp .cc .cxx .hpp .hh .cu", SLASHES, grammars.CPP),
    Language("java", ".java", SLASHES, grammars.JAVA),
    Language("csharp cs c-sharp", ".cs", SLASHES, grammars.CSHARP),
    Language(
        "ruby",
        ".rb .rake gemfile rakefile",
        HASH,
        grammars.RUBY,
        "ruby",
        closers="end",
        branches="else elsif rescue ensure",
    ),
    Language(
        "php",
        ".php",
        Comment("//", hazards=("?>",)),
        grammars.PHP,
        closers="endif endfor endforeach",
        branches="else elseif finally",
        has_tags=True,
    ),
    Language("kotlin", ".kt .kts", SLASHES, grammars.KOTLIN),
    Language("lua", ".lua", DASHES, grammars.LUA, "lua", closers="end", branches="else elseif"),
    Language(
        "bash shellscript sh zsh",
        ".sh .bash .zsh",
        HASH,
        grammars.BASH,
        "bash",
        closers="fi done esac",
        branches="else elif",
    ),
    Language("ada", ".adb .ads", DASHES, closers="end", branches="else elsif"),
    Language("asm nasm", ".asm", Comment(";")),
    Language("astro", ".astro", MARKUP, lexer="html", has_tags=True),
    Language("bat dosbatch", ".bat .cmd", Comment("REM")),
    Language("clojure", ".clj .cljs .edn", SEMICOLONS),
    Language("cmake", ".cmake cmakelists.txt", HASH),
    Language("coffeescript coffee", ".coffee", HASH),
    Language("crystal", ".cr", HASH, closers="end", branches="else elsif rescue ensure"),
    Language("css", ".css", C_BLOCK),
    Language("d", ".d", SLASHES),
    Language("dart", ".dart", SLASHES),
    Language("dockerfile", ".dockerfile dockerfile", HASH),
    Language("elixir", ".ex .exs", HASH, interpreter="elixir", closers="end", branches="else rescue"),
    Language("elm", ".elm", DASHES),
    Language("erlang", ".erl .hrl", PERCENT, closers="end"),
    Language("fish", ".fish", HASH, interpreter="fish", closers="end"),
    Language("fortran", ".f90 .f95", Comment("!"), closers="end endif"),
    Language("fsharp", ".fs .fsx", SLASHES),
    Language("gdscript", ".gd", HASH, tabs=True, branches="else elif", offside=True),
    Language("glsl hlsl wgsl", ".glsl .hlsl .wgsl", SLASHES),
    Language("graphql", ".graphql .gql", HASH),
    Language("groovy", ".groovy .gradle", SLASHES),
    Language("haskell", ".hs", DASHES),
    Language("html", ".html .htm", MARKUP, branches="", has_tags=True),
    Language("ini dosini", ".ini", Comment(";")),
    Language("json jsonc json5", ".json .jsonc .json5", SLASHES),
    Language("julia", ".jl", HASH, interpreter="julia", closers="end", branches="else elseif finally"),
    Language("latex tex", ".tex", PERCENT, branches=""),
    Language("lisp commonlisp emacs-lisp", ".lisp .el", SEMICOLONS),
    Language("makefile make", ".mk makefile", HASH, tabs=True, closers="endif", tab_after=r"[^\s#][^=]*:(?!:?=)|\t"),
    Language("markdown", ".md", MARKUP, branches="", has_tags=True),
    Language("matlab octave", "", PERCENT, closers="end endif endfor endfunction", branches="else elseif"),
    Language("nim", ".nim", HASH, branches="else elif except finally", offside=True),
    Language("nix", ".nix", HASH),
    Language("objective-c objc objective-cpp objcpp", ".m .mm", SLASHES),
    Language("ocaml", ".ml .mli", Comment("(*", "*)", ("(*",)), closers="end done"),
    Language("pascal", ".pas", SLASHES, closers="end", branches="else except finally"),
    Language("perl", ".pl .pm", HASH, interpreter="perl", branches="else elsif"),
    Language("powershell ps1", ".ps1", HASH),
    Language("proto protobuf", ".proto", SLASHES),
    Language("r", ".r", HASH, interpreter="Rscript"),
    Language("scala", ".scala .sbt", SLASHES),
    Language("scheme racket", ".scm .rkt", SEMICOLONS),
    Language("scss sass less", ".scss .sass .less", SLASHES),
    Language("solidity", ".sol", SLASHES),
    Language("sql", ".sql", DASHES),
    Language("svelte", ".svelte", MARKUP, lexer="html", has_tags=True),
    Language("swift", ".swift", SLASHES),
    Language("terraform hcl", ".tf .hcl", HASH),
    Language("toml", ".toml", HASH),
    Language("vb", ".vb", Comment("'"), lexer="vb.net"),
    Language("verilog systemverilog", ".v .sv", SLASHES, closers="end endfunction"),
    Language("vhdl", ".vhd .vhdl", DASHES, closers="end", branches="else elsif"),
    Language("vim", ".vim", Comment('"'), closers="endif endfor endfunction", branches="else elseif finally"),
    Language("vue", ".vue", MARKUP, lexer="html", has_tags=True),
    Language("xml xsl", ".xml .xsl .svg", MARKUP, branches="", has_tags=True),
    Language("yaml", ".yaml .yml", HASH, branches=""),
    Language("zig", ".zig", SLASHES),
)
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
