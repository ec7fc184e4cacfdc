// Values by id in a radix tree whose nodes are copied when they change after being shared. So keeping an old version
// costs what has changed since, and so does comparing two versions.

const DIGIT_BITS = 5;
const LAST_DIGIT = 2 ** DIGIT_BITS - 1;
/** Seven digits hold an id. */
const TOP_SHIFT = 6 * DIGIT_BITS;
/** About what a node takes. */
export const NODE_BYTES = 120;

interface Node<Value> {
  /** Only this writer may change it. */
  readonly owner: object;
  /** Nodes, or at the lowest level values. */
  readonly branches: (Node<Value> | Value | undefined)[];
}

/** One version of an `IdMap`. It never changes, and is `undefined` if it is empty. */
export type IdTree<Value> = Node<Value> | undefined;

export function lookUp<Value>(tree: IdTree<Value>, id: number): Value | undefined {
  let node = tree;
  for (let shift = TOP_SHIFT; node && shift > 0; shift -= DIGIT_BITS)
    node = node.branches[(id >>> shift) & LAST_DIGIT] as IdTree<Value>;
  return node?.branches[id & LAST_DIGIT] as Value | undefined;
}

type Visitor<Value> = (id: number, first: Value | undefined, second: Value | undefined) => void;

function compareNodes<Value>(
  first: IdTree<Value>,
  second: IdTree<Value>,
  prefix: number,
  shift: number,
  visit: Visitor<Value>,
): void {
  const length = Math.max(first?.branches.length ?? 0, second?.branches.length ?? 0);
  for (let digit = 0; digit < length; digit++) {
    const one = first?.branches[digit];
    const other = second?.branches[digit];
    if (one === other) continue;
    const id = (prefix | (digit << shift)) >>> 0;
    if (shift === 0) visit(id, one as Value, other as Value);
    else compareNodes(one as IdTree<Value>, other as IdTree<Value>, id, shift - DIGIT_BITS, visit);
  }
}

/** Visits each id whose values are not the very same, in rising order. */
export function compareTrees<Value>(first: IdTree<Value>, second: IdTree<Value>, visit: Visitor<Value>): void {
  compareNodes(first, second, 0, TOP_SHIFT, visit);
}

/** From the highest id down. */
export function* falling<Value>(
  node: IdTree<Value>,
  prefix = 0,
  shift: number = TOP_SHIFT,
): Generator<[number, Value]> {
  for (let digit = (node?.branches.length ?? 0) - 1; digit >= 0; digit--) {
    const branch = node?.branches[digit];
    if (branch === undefined) continue;
    const id = (prefix | (digit << shift)) >>> 0;
    if (shift === 0) yield [id, branch as Value];
    else yield* falling(branch as IdTree<Value>, id, shift - DIGIT_BITS);
  }
}

export class IdMap<Value extends object> {
  /** How many nodes it has made in all. */
  nodeCount = 0;
  private root: IdTree<Value>;
  private owner: object = {};

  constructor(start?: IdTree<Value>) {
    this.root = start;
  }

  get(id: number): Value | undefined {
    return lookUp(this.root, id);
  }

  /** `undefined` takes the id out. */
  set(id: number, value: Value | undefined): void {
    this.root = this.put(this.root, id, TOP_SHIFT, value);
  }

  share(): IdTree<Value> {
    this.owner = {};
    return this.root;
  }

  /** Goes to a version that `share` gave, here or in another map. */
  adopt(tree: IdTree<Value>): void {
    this.root = tree;
  }

  private put(former: IdTree<Value>, id: number, shift: number, value: Value | undefined): IdTree<Value> {
    let node = former;
    if (node?.owner !== this.owner) {
      node = { owner: this.owner, branches: former?.branches.slice() ?? [] };
      this.nodeCount++;
    }
    const { branches } = node;
    const digit = (id >>> shift) & LAST_DIGIT;
    branches[digit] = shift === 0 ? value : this.put(branches[digit] as IdTree<Value>, id, shift - DIGIT_BITS, value);
    while (branches.length > 0 && branches[branches.length - 1] === undefined) branches.pop();
    return branches.length > 0 ? node : undefined;
  }
}
