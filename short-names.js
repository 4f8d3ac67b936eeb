// A user's minifier cannot shorten the names of properties. So the build shortens those of the core that nothing outside
// can know, which takes 6 kB off a bundle. Build with LONG_NAMES=1 to read a profile.
import { resolve } from 'node:path';
import ts from 'typescript';

/** The letters that minifiers use most, so that gzip finds more repeats. No property that keeps its name is called so. */
const LETTERS = 'etnriaoscludfpmbvjASCLTMRwONBEqUkWDFPGIHJKV';

export const CORE = /src[\\/](grid|geometry|search|algorithms|planner|routes)[\\/]/;
/** What the tests look into. */
const KEPT = 'state preparation data kind arrays options footprint'.split(' ');

const MATH = ['min', 'max', 'floor', 'ceil', 'abs', 'sqrt', 'sign', 'round'];

/** A plug-in for Rolldown. */
export function shortNames() {
  if (process.env.LONG_NAMES) return undefined;
  const sources = renamedSources();
  return { name: 'short-names', load: (id) => sources.get(id) };
}

/** The text of each source file, by its path. */
function renamedSources() {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
  const program = ts.createProgram(ts.sys.readDirectory('src', ['.ts']), options);
  const checker = program.getTypeChecker();
  const files = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  const nodes = files.flatMap(descendants);

  const uses = nodes.filter(isPropertyName).map((node) => ({ node, symbol: propertyAt(checker, node) }));
  const typed = nodes.filter((node) => ts.isExpression(node) || ts.isTypeNode(node) || ts.isClassLike(node));
  const visible = publicDeclarations(program);
  const isHidden = ({ declarations = [] }) =>
    declarations.length > 0 && declarations.every((each) => isInCore(each) && !visible.has(each));

  // Where a value passes between two types, their properties of one name are both hidden or both not.
  const pairs = uses.map(({ symbol }) => symbol?.declarations ?? []).filter(({ length }) => length > 1);
  const meet = meeting(checker, (a, b) => pairs.push([...a.declarations, ...b.declarations]));
  for (const node of typed.filter(ts.isExpression))
    meet(checker.getTypeAtLocation(node), checker.getContextualType(node));
  // The branches of a choice, and the items of a list, become one type.
  for (const node of nodes.filter(
    (node) => ts.isConditionalExpression(node) || ts.isBinaryExpression(node) || ts.isArrayLiteralExpression(node),
  )) {
    const whole = checker.getTypeAtLocation(node);
    ts.forEachChild(
      node,
      (part) =>
        void (
          ts.isExpression(part) &&
          part !== node.condition &&
          meet(checker.getTypeAtLocation(part), whole.getNumberIndexType() ?? whole)
        ),
    );
  }
  // Whoever takes an object of any shape may read its names.
  for (const literal of nodes.filter(ts.isObjectLiteralExpression)) {
    const type = checker.getContextualType(literal);
    if (
      /^(Object|JSON)\./.test(literal.parent.expression?.getText()) ||
      type?.getStringIndexType() ||
      type?.flags & (ts.TypeFlags.NonPrimitive | ts.TypeFlags.Any)
    )
      for (const each of literal.properties) visible.add(each);
  }
  for (const clause of nodes.filter(ts.isHeritageClause))
    for (const base of clause.types) meet(checker.getTypeAtLocation(clause.parent), checker.getTypeAtLocation(base));
  // So may whoever asks for a property by a string.
  const membersOf = (node) => [checker.getTypeAtLocation(node)].flatMap((type) => type.types ?? type);
  for (const { expression, argumentExpression } of nodes.filter(ts.isElementAccessExpression))
    for (const { value } of membersOf(argumentExpression).filter((type) => type.isStringLiteral()))
      for (const owner of membersOf(expression))
        for (const each of owner.getProperty(value)?.declarations ?? []) visible.add(each);
  for (let size = 0; size < visible.size;) {
    size = visible.size;
    for (const declarations of pairs)
      if (!isHidden({ declarations })) for (const each of declarations) visible.add(each);
  }

  // A name is kept if the core tests for it with `in`, or asks for it of a value that has no type.
  const isKey = ({ parent }) => parent.operatorToken?.kind === ts.SyntaxKind.InKeyword;
  const kept = new Set([
    ...KEPT,
    ...nodes.filter((node) => ts.isStringLiteralLike(node) && isKey(node) && isInCore(node)).map(({ text }) => text),
    ...uses.filter(({ node, symbol }) => !symbol && isInCore(node)).map(({ node }) => node.text),
  ]);
  const keyOf = (symbol) =>
    symbol && symbol.name.length > 2 && !kept.has(symbol.name) && isHidden(symbol) ? symbol.name : undefined;

  // Two keys need different letters if any type has both. One that is optional, or that a spread could overwrite, may meet any other.
  const [rivals, loners, counts] = [new Map(), new Set(), new Map()];
  const keysIn = (type) =>
    type.isUnion() ? type.types.flatMap(keysIn) : type.getProperties().flatMap((each) => keyOf(each) ?? []);
  for (const type of new Set(typed.map((node) => checker.getTypeAtLocation(node)))) {
    const keys = keysIn(type);
    for (const key of keys) rivals.set(key, new Set([...(rivals.get(key) ?? []), ...keys]));
  }
  for (const { properties } of nodes.filter(ts.isObjectLiteralExpression))
    for (const each of properties.slice(0, Math.max(0, properties.findLastIndex(ts.isSpreadAssignment))))
      for (const key of each.name ? [each.name.text] : keysIn(checker.getTypeAtLocation(each.expression)))
        loners.add(key);
  for (const use of uses) {
    use.key = keyOf(use.symbol);
    if (use.key) counts.set(use.key, (counts.get(use.key) ?? 0) + Number(isInCore(use.node)));
    if (use.symbol?.flags & ts.SymbolFlags.Optional) loners.add(use.key);
  }
  const numbers = new Map();
  for (const [key] of [...counts].sort((a, b) => b[1] - a[1])) {
    const taken = [...numbers].filter(([other]) => loners.has(key) || loners.has(other) || rivals.get(key)?.has(other));
    let number = 0;
    while (taken.some(([, each]) => each === number)) number++;
    numbers.set(key, number);
  }

  const renamed = new Map(files.map((file) => [resolve(file.fileName), file.text]));
  for (const { node, key } of uses.filter(({ key }) => key).reverse()) {
    const { parent } = node;
    const short = LETTERS[numbers.get(key) % LETTERS.length] + (Math.floor(numbers.get(key) / LETTERS.length) || '');
    const isAlsoVariable = ts.isShorthandPropertyAssignment(parent) || (isUnpacked(node) && !parent.propertyName);
    const id = resolve(node.getSourceFile().fileName);
    const text = renamed.get(id);
    renamed.set(
      id,
      text.slice(0, node.getStart()) +
        node.getText().replace(node.text, isAlsoVariable ? `${short}: $&` : short) +
        text.slice(node.end),
    );
  }
  // A minifier does shorten the name of a constant, so the commonest functions of Math become constants.
  const aliases = MATH.map((name) => `Math_${name}`);
  const aliased = (text) => text.replace(new RegExp(`Math\\.(${MATH.join('|')})\\(`, 'g'), 'Math_$1(');
  const home = resolve('src/grid/point.ts');
  for (const [id, text] of [...renamed].filter(([id]) => CORE.test(id))) {
    const declared = MATH.map((name) => `export const Math_${name} = Math.${name};`).join('');
    renamed.set(id, aliased(text) + (id === home ? declared : `import { ${aliases} } from ${JSON.stringify(home)};`));
  }
  return renamed;
}

/** Makes the function that follows two types in step, and tells `visit` of each property that both have. */
function meeting(checker, visit) {
  const met = new Map();
  const isOurs = ({ declarations }) => declarations?.some((each) => !each.getSourceFile().isDeclarationFile);
  const argumentsOf = (type) => (type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : []);
  return function meet(a, b) {
    if (!a || !b || a === b || met.get(a)?.has(b)) return;
    met.set(a, (met.get(a) ?? new Set()).add(b));
    if (a.isUnion()) return a.types.forEach((each) => meet(each, b));
    if (b.isUnion()) return b.types.forEach((each) => meet(a, each));
    if (checker.isArrayLikeType(a) !== checker.isArrayLikeType(b) && !argumentsOf(a).length !== !argumentsOf(b).length)
      return;
    for (const [index, type] of argumentsOf(a).entries()) meet(type, argumentsOf(b)[index] ?? argumentsOf(b)[0]);
    const [[f], [g]] = [a.getCallSignatures(), b.getCallSignatures()];
    if (f && g) meet(f.getReturnType(), g.getReturnType());
    for (const [index, each] of (g && f?.parameters.slice(0, g.parameters.length).entries()) ?? [])
      meet(checker.getTypeOfSymbol(each), checker.getTypeOfSymbol(g.parameters[index]));
    for (const own of a.getProperties()) {
      const other = b.getProperty(own.name);
      if (!own.declarations || !other?.declarations || !(isOurs(own) || isOurs(other))) continue;
      visit(own, other);
      meet(checker.getTypeOfSymbol(own), checker.getTypeOfSymbol(other));
    }
  };
}

/** All that users can reach from the entry points, the header of a saved planner, and what the host provides. */
function publicDeclarations(program) {
  const checker = program.getTypeChecker();
  const declarationsOf = (symbol) =>
    (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
  const entries = program
    .getSourceFiles()
    .filter((file) => /^src\/(\w+\/)?index\.ts$/.test(file.fileName) && !isInCore(file));
  const exported = entries.flatMap((file) => checker.getExportsOfModule(checker.getSymbolAtLocation(file)));
  const header = program.getSourceFile('src/planner/saved.ts').statements.filter(ts.isInterfaceDeclaration);
  const reached = new Set();
  const visit = (node) => {
    const isInternal = ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal');
    if (
      reached.has(node) ||
      node.getSourceFile().isDeclarationFile ||
      ts.isBlock(node) ||
      isPrivate(node) ||
      isInternal
    )
      return;
    reached.add(node);
    if (ts.isIdentifier(node) && !isPropertyName(node))
      declarationsOf(checker.getSymbolAtLocation(node)).forEach(visit);
    ts.forEachChild(
      node,
      (child) => void (node.type && (child === node.initializer || child === node.body) ? 0 : visit(child)),
    );
  };
  const isAmbient = ({ modifiers }) => modifiers?.some(({ kind }) => kind === ts.SyntaxKind.DeclareKeyword);
  const ambient = program
    .getSourceFiles()
    .filter(isInCore)
    .flatMap((file) => file.statements.filter(isAmbient));
  [...exported.flatMap(declarationsOf), ...header, ...ambient].forEach(visit);
  return reached;
}

const isInCore = (node) => CORE.test(node.getSourceFile().fileName);
const isPrivate = (node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
const isUnpacked = (node, { parent } = node) =>
  ts.isBindingElement(parent) &&
  ts.isObjectBindingPattern(parent.parent) &&
  !parent.dotDotDotToken &&
  (parent.propertyName ?? parent.name) === node;

function isPropertyName(node) {
  const { parent } = node;
  if (ts.isStringLiteral(node)) return ownerOf(node) !== undefined;
  if (!ts.isIdentifier(node)) return false;
  const isMember = ts.isClassElement(parent) || ts.isTypeElement(parent) || ts.isObjectLiteralElement(parent);
  return isUnpacked(node) || (parent.name === node && (isMember || ts.isPropertyAccessExpression(parent)));
}

/** For a string in a type such as `Job['start']` or `Omit<Job, 'start'>`, the type whose property it names. */
function ownerOf({ parent: literal }) {
  const { parent } = ts.isUnionTypeNode(literal.parent) ? literal.parent : literal;
  if (!ts.isLiteralTypeNode(literal)) return undefined;
  return parent.objectType ?? (/^(Omit|Pick)$/.test(parent.typeName?.text) ? parent.typeArguments[0] : undefined);
}

function propertyAt(checker, node) {
  if (ts.isStringLiteral(node)) return checker.getTypeAtLocation(ownerOf(node)).getProperty(node.text);
  if (isUnpacked(node)) return checker.getTypeAtLocation(node.parent.parent).getProperty(node.text);
  // A literal's property is that of the type that it is given for, which may be somebody else's.
  const given =
    ts.isObjectLiteralElement(node.parent) &&
    !ts.isClassLike(node.parent.parent) &&
    checker.getContextualType(node.parent.parent);
  return (
    (given && given.getNonNullableType().getProperty(node.text)) ||
    (given !== false && checker.getTypeAtLocation(node.parent.parent).getProperty(node.text)) ||
    checker.getSymbolAtLocation(node)
  );
}

function descendants(root) {
  const nodes = [];
  const visit = (node) => void (nodes.push(node), ts.forEachChild(node, visit));
  visit(root);
  return nodes;
}
