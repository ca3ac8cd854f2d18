// Given lines of a TypeScript project, prints the names on each that the language service traces into node_modules.
const fs = require("node:fs");
const [tools, root] = process.argv.slice(2);
const ts = require(`${tools}/node_modules/typescript`);

const lines = JSON.parse(fs.readFileSync(0, "utf8"));
const options = { strict: true, jsx: "react-jsx", target: "esnext", module: "esnext", moduleResolution: "bundler" };
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => ts.convertCompilerOptionsFromJson(options, root).options,
  getCurrentDirectory: () => root,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => [...new Set(lines.map(([path]) => `${root}/${path}`))],
  getScriptSnapshot: (file) => (ts.sys.fileExists(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
  getScriptVersion: () => "1",
  getProjectVersion: () => "1",
});

function names([path, row]) {
  const source = service.getProgram().getSourceFile(`${root}/${path}`);
  const starts = source?.getLineStarts() ?? [];
  const found = [];
  const visit = (node) => {
    if (node.end <= starts[row] || node.getStart() >= starts[row + 1]) return;
    if (!ts.isIdentifier(node)) return ts.forEachChild(node, visit);
    const homes = service.getDefinitionAtPosition(source.fileName, node.getStart()) ?? [];
    if (homes.length && homes.every((home) => home.fileName.startsWith(`${root}/node_modules/`))) {
      found.push([node.text, node.end - starts[row]]);
    }
  };
  if (source) visit(source);
  return found;
}

console.log(JSON.stringify(lines.map(names)));
