// Reads the features from the package's types, so that one added there is missed by the corpus until a scene has it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAst } from 'vitest/node';
import { ROOT } from '../runners/bundle.js';

/** A field such as `lift.riders`, a choice such as `lift.riders=locked`, or a variant such as `shape(box)`. */
export interface Feature {
  name: string;
  isOptional?: boolean;
  /** For a choice, the others that it could have been. */
  rivals?: string[];
}

/** As much of a syntax node as is read here. */
interface Syntax {
  type: string;
  name: string;
  value: unknown;
  optional: boolean;
  id: Syntax;
  key: Syntax;
  literal: Syntax;
  typeName: Syntax;
  expression: Syntax;
  elementType: Syntax;
  typeAnnotation: Syntax;
  declaration?: Syntax;
  types: Syntax[];
  members: Syntax[];
  extends: Syntax[];
  body: { body: Syntax[] };
}

const declarations = new Map(
  readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /^(api\/)?[^/]*types\.ts$|^api\/body\.ts$/.test(file))
    .flatMap(
      (file) => parseAst(readFileSync(join(ROOT, 'src', file), 'utf8'), { lang: 'ts' }).body as unknown as Syntax[],
    )
    .filter(({ declaration }) => declaration?.type !== 'ClassDeclaration')
    .flatMap(({ declaration }) => (declaration?.id ? [[declaration.id.name, declaration] as const] : [])),
);

function choicesOf(node: Syntax): string[] {
  if (node.type === 'TSUnionType') return node.types.flatMap(choicesOf);
  return node.type === 'TSLiteralType' ? [String(node.literal.value)] : [];
}

const typeOf = (member: Syntax) => member.typeAnnotation.typeAnnotation;

function ofMembers(all: Syntax[], path: string, within: string[]): Feature[] {
  const members = all.filter(({ type }) => type === 'TSPropertySignature');
  const tag = members.find(({ key }) => key.name === 'type');
  const fields = members.filter((member) => member !== tag && typeOf(member).type !== 'TSUndefinedKeyword');
  const variants = tag ? choicesOf(typeOf(tag)).map((choice) => `${path}(${choice})`) : [];
  const inner = (tag ? variants : [path]).flatMap((owner) =>
    fields.flatMap((field) => {
      const name = `${owner}.${field.key.name}`;
      return [{ name, isOptional: field.optional }, ...ofType(typeOf(field), name, within)];
    }),
  );
  return [...variants.map((name) => ({ name })), ...inner];
}

function ofType(node: Syntax, path: string, within: string[]): Feature[] {
  switch (node.type) {
    case 'TSTypeReference':
      return declaredFeatures(node.typeName.name, path, within);
    case 'TSTypeAliasDeclaration':
    case 'TSTypeOperator':
      return ofType(node.typeAnnotation, path, within);
    case 'TSArrayType':
      return ofType(node.elementType, path, within);
    case 'TSTypeLiteral':
      return ofMembers(node.members, path, within);
    case 'TSInterfaceDeclaration': {
      const inherited = node.extends.flatMap(({ expression }) => declaredFeatures(expression.name, path, within));
      return [...inherited, ...ofMembers(node.body.body, path, within)];
    }
    case 'TSUnionType': {
      const all = choicesOf(node);
      const choices = all.map((one) => ({ name: `${path}=${one}`, rivals: all.filter((other) => other !== one) }));
      return [...choices, ...node.types.flatMap((option) => ofType(option, path, within))];
    }
    default:
      return [];
  }
}

/** All that a value of the named type can hold, with `path` before each name. A type is not followed into itself. */
export function declaredFeatures(type: string, path: string, within: string[] = []): Feature[] {
  const declaration = declarations.get(type);
  return declaration && !within.includes(type) ? ofType(declaration, path, [...within, type]) : [];
}
