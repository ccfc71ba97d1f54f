/* Reads the public C headers through the compiler that builds the module. */
import { execFileSync } from 'node:child_process';

export interface CType {
  /** A number's type, an enum, a struct, or `void`. */
  base: string;
  pointers: number;
  isConst: boolean;
  /** Of a fixed array. */
  lengths: number[];
}
export interface Member {
  name: string;
  type: CType;
  doc: string;
}
export interface Struct {
  size: number;
  fields: (Member & { offset: number })[];
}
export interface Headers {
  structs: Map<string, Struct>;
  handles: Set<string>;
  enums: Map<string, Map<string, number>>;
  functions: Map<string, { returns: CType; params: Member[] }>;
}

interface AstNode {
  kind: string;
  name?: string;
  text?: string;
  value?: string;
  completeDefinition?: boolean;
  type?: { qualType: string };
  inner?: AstNode[];
}

function parse(include: string, source: string): AstNode[] {
  const flags = ['-fsyntax-only', '-fparse-all-comments', '-Xclang', '-ast-dump=json'];
  const json = execFileSync('emcc', [...flags, `-I${include}`, '-c', '-xc', '-'], {
    input: `#include <twill/twill.h>\n${source}`,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  return (JSON.parse(json) as AstNode).inner ?? [];
}

const children = (node: AstNode, kind: string) => node.inner?.filter((n) => n.kind === kind) ?? [];
const below = (node: AstNode): AstNode[] => [node, ...(node.inner ?? []).flatMap(below)];

function typeOf(spelling: string): CType {
  if (spelling.includes('(*)')) return { base: 'void', pointers: 1, isConst: false, lengths: [] };
  return {
    base: /^(?:const )?(?:struct |enum )?(\w+)/.exec(spelling)?.[1] ?? spelling,
    pointers: spelling.split('*').length - 1,
    isConst: spelling.startsWith('const '),
    lengths: [...spelling.matchAll(/\[(\d+)\]/g)].map((match) => Number(match[1])),
  };
}

function member(node: AstNode): Member {
  const doc = below(node).flatMap((n) => n.text?.trim() ?? []);
  return { name: node.name ?? '', type: typeOf(node.type?.qualType ?? ''), doc: doc.join(' ') };
}

/** Has the compiler work out constant expressions. */
function evaluate(include: string, expressions: string[]): (expression: string) => number {
  const source = `enum probe { ${expressions.map((e, i) => `probe_${i} = ${e}`).join(',\n')} };`;
  const probe = parse(include, source).find((node) => node.name === 'probe');
  const values = (probe?.inner ?? []).map((n) => below(n).find((b) => b.kind === 'ConstantExpr'));
  return (expression) => {
    const value = values[expressions.indexOf(expression)]?.value;
    if (value === undefined) throw new Error(`the compiler gave no value for ${expression}`);
    return Number(value);
  };
}

export function readHeaders(include: string): Headers {
  const nodes = parse(include, '').filter((node) => node.name?.startsWith('twill_'));
  const named = <T>(kind: string, read: (node: AstNode) => T) =>
    new Map(nodes.filter((n) => n.kind === kind).map((n) => [n.name ?? '', read(n)]));
  const records = named('RecordDecl', (node) => children(node, 'FieldDecl').map(member));
  const structs = [...records].filter(([, fields]) => fields.length > 0);
  const enums = [...named('EnumDecl', (node) => children(node, 'EnumConstantDecl').map(member))];
  const value = evaluate(include, [
    ...structs.flatMap(([name, fields]) => [
      `sizeof(${name})`,
      ...fields.map((field) => `offsetof(${name}, ${field.name})`),
    ]),
    ...enums.flatMap(([, constants]) => constants.map((constant) => constant.name)),
  ]);
  const layout = (name: string, fields: Member[]): Struct => ({
    size: value(`sizeof(${name})`),
    fields: fields.map((field) => ({
      ...field,
      offset: value(`offsetof(${name}, ${field.name})`),
    })),
  });
  return {
    structs: new Map(structs.map(([name, fields]) => [name, layout(name, fields)])),
    handles: new Set([...records].filter(([, fields]) => !fields.length).map(([name]) => name)),
    enums: new Map(
      enums.map(([name, constants]) => [
        name,
        new Map(constants.map((c) => [c.name, value(c.name)])),
      ]),
    ),
    functions: named('FunctionDecl', (node) => ({
      returns: typeOf(node.type?.qualType.split('(')[0] ?? ''),
      params: children(node, 'ParmVarDecl').map(member),
    })),
  };
}
