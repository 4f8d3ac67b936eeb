// A user's minifier cannot shorten the names of properties. So the build shortens the members of the core's classes that
// nothing outside can know, which takes 3 kB off a bundle. Build with LONG_NAMES=1 to read a profile.
import { resolve } from 'node:path';
import ts from 'typescript';

/** The letters that minifiers use most, so that gzip finds more repeats. No member that keeps its name is called so. */
const LETTERS = 'etnriaoscludfpmvbSCwTEDOkAjMNPFILRBVHUWGKqJ';

export const CORE = /src[\\/](grid|geometry|search|algorithms|planner|routes)[\\/]/;

/** A plug-in for Rolldown, and for Vitest, so that the tests run what is shipped. */
export function shortNames() {
  if (process.env.LONG_NAMES) return undefined;
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const program = ts.createProgram(
    ts.sys.readDirectory('src', ['.ts']),
    ts.parseJsonConfigFileContent(config, ts.sys, '.').options,
  );
  const checker = program.getTypeChecker();
  // Users see the exported classes. Tests also look into the objects that those hold.
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile('src/index.ts')))
    .map((symbol) => checker.getDeclaredTypeOfSymbol(checker.getAliasedSymbol(symbol)))
    .filter((type) => type.isClass())
    .flatMap((type) => [type, ...type.getProperties().map((member) => checker.getTypeOfSymbol(member))])
    .map((type) => type.symbol?.valueDeclaration);

  // A class may stand in for an interface or a literal with the same member, or be asked for a member by a string.
  const [quoted, spoken] = [new Set(), new Set()];
  for (const file of program.getSourceFiles().filter((file) => !file.isDeclarationFile)) {
    walk(file, (node) => {
      if (ts.isStringLiteralLike(node)) quoted.add(node.text);
      if ((ts.isTypeElement(node) || ts.isObjectLiteralElement(node)) && !ts.isClassLike(node.parent))
        spoken.add(node.name?.text);
    });
  }

  /** For each class that extends none, the hidden names that it and its subclasses have. */
  const families = new Map();
  const rootOf = (type, [base] = type.getBaseTypes()) => (base ? rootOf(base.target ?? base) : type);

  function shortName({ name, valueDeclaration: member } = {}) {
    if (
      !member ||
      !ts.isClassElement(member) ||
      !ts.isClassDeclaration(member.parent) ||
      !CORE.test(member.getSourceFile().fileName)
    )
      return undefined;
    const isPrivate = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    if (!isPrivate && (exported.includes(member.parent) || spoken.has(name) || name.length < 3)) return undefined;
    if (quoted.has(name)) return undefined;
    const root = rootOf(checker.getTypeAtLocation(member.parent));
    const names = families.get(root) ?? families.set(root, []).get(root);
    const index = names.includes(name) ? names.indexOf(name) : names.push(name) - 1;
    return LETTERS[index % LETTERS.length] + (Math.floor(index / LETTERS.length) || '');
  }

  function rename(file) {
    let [result, done] = ['', 0];
    walk(file, (node) => {
      if (!ts.isIdentifier(node)) return;
      const { parent } = node;
      const isUnpacked =
        ts.isBindingElement(parent) &&
        ts.isObjectBindingPattern(parent.parent) &&
        (parent.propertyName ?? parent.name) === node;
      const short = shortName(
        isUnpacked
          ? checker.getTypeAtLocation(parent.parent).getProperty(node.text)
          : checker.getSymbolAtLocation(node),
      );
      if (!short) return;
      result +=
        file.text.slice(done, node.getStart()) + short + (isUnpacked && !parent.propertyName ? `: ${node.text}` : '');
      done = node.end;
    });
    return result + file.text.slice(done);
  }

  // All files are renamed at once and in order, so that every build gives the same names.
  const files = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  const renamed = new Map(files.map((file) => [resolve(file.fileName), rename(file)]));
  return { name: 'short-names', load: (id) => renamed.get(id) };
}

function walk(node, visit) {
  visit(node);
  ts.forEachChild(node, (child) => walk(child, visit));
}
