// Lists the states from the initial one down to the targets, in boxes for their components. Arrows
// that lead on run down the left margin, and those that lead back run up the right one.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const rowsInBatch = 400;
const mostMultiplications = 2e7;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const rounded = (value, digits = 6) => String(Number(value.toPrecision(digits)));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function toldFromBound(value) {
  let digits = 6;
  while (digits < 15 && rounded(value, digits) === rounded(data.allowed, digits)) ++digits;
  return rounded(value, digits);
}

/** Gives each state its rank in reverse postorder, with the most probable step first. */
function rankStates() {
  let rank = data.states.length;
  const stack = [];
  const enter = (state) => {
    state.rank = 0;
    stack.push([state, [...state.steps].sort((a, b) => b[1] - a[1])]);
  };
  enter(data.states[data.initial]);
  while (stack.length > 0) {
    const [state, steps] = stack.at(-1);
    if (steps.length === 0) {
      state.rank = --rank;
      stack.pop();
      continue;
    }
    const next = data.states[steps.pop()[0]];
    if (next.rank === undefined) enter(next);
  }
}

/** Gives the root and each component its `items`: its own states and its children, by rank. */
function buildTree() {
  const root = { items: [] };
  const ancestors = [root];
  const housed = new Set(data.components.flatMap((component) => component.states));
  data.states.forEach((state, position) => {
    state.position = position;
    if (!housed.has(position)) root.items.push(state);
  });
  data.components.forEach((component, index) => {
    component.name = `C${index + 1}`;
    component.items = component.states.map((position) => data.states[position]);
    ancestors[component.depth].items.push(component);
    ancestors[component.depth + 1] = component;
  });
  for (const box of [root, ...data.components].reverse()) {
    box.items.sort((a, b) => a.rank - b.rank);
    box.rank = box.items[0].rank;
  }
  return root;
}

/** A collapsed component is its inputs, each with the steps by which it is left. */
function inputsOf(component) {
  return component.inputs.map((input) => ({ ...data.states[input.state], ...input }));
}

function abstractChain(box) {
  return box.items.flatMap((item) => {
    if (!item.items) return [item];
    return item.expanded ? abstractChain(item) : inputsOf(item);
  });
}

/** Of reaching a target, by state elimination. Null if that would keep the reader waiting. */
function massOf(chain) {
  const nodes = new Map(chain.map((state) => [state.position, {
    won: state.target ? 1 : 0, lost: state.lost, out: new Map(), into: new Set(),
  }]));
  const link = (from, to, weight) => {
    if (from === to) return;
    from.out.set(to, (from.out.get(to) ?? 0) + weight);
    to.into.add(from);
  };
  for (const state of chain) {
    for (const [to, weight] of state.steps) link(nodes.get(state.position), nodes.get(to), weight);
  }
  const start = nodes.get(data.initial);
  let work = 0;
  for (const node of [...nodes.values()].reverse()) {
    if (node === start) continue;
    work += node.into.size * node.out.size;
    if (work > mostMultiplications) return null;
    let leaving = node.won + node.lost;
    for (const [to, weight] of node.out) {
      leaving += weight;
      to.into.delete(node);
    }
    for (const from of node.into) {
      const share = from.out.get(node) / leaving;
      from.out.delete(node);
      from.won += share * node.won;
      from.lost += share * node.lost;
      for (const [to, weight] of node.out) link(from, to, share * weight);
    }
  }
  const mass = start.won / (start.won + start.lost);
  return Number.isNaN(mass) ? null : mass;
}

class Page {
  root = buildTree();
  mostRows = rowsInBatch;
  /** By the position of each state that is drawn. */
  rows = new Map();

  stateRow(state) {
    const remarks = [
      state.position === data.initial && "initial",
      state.target && "target",
      state.returning !== undefined && `returns with ${rounded(state.returning)}`,
    ];
    const steps = state.steps.map(([to, probability, actions]) => {
      const link = element("a", "", `→ #${data.states[to].id}`);
      link.href = `#s${data.states[to].id}`;
      return element("span", "", link, ` with ${rounded(probability)}`, actions && ` [${actions}]`);
    });
    const row = element("div", state.target ? "state goal" : "state",
      element("span", "id", `#${state.id}`), element("span", "values", state.text), " ",
      element("span", "remark", remarks.filter(Boolean).join(", ")), element("div", "steps"));
    for (const step of steps) row.lastChild.append(step);
    row.id = `s${state.id}`;
    const drawn = { state, row, arcs: [] };
    row.onmouseenter = () => drawn.arcs.forEach((arc) => arc.classList.add("lit"));
    row.onmouseleave = () => drawn.arcs.forEach((arc) => arc.classList.remove("lit"));
    this.rows.set(state.position, drawn);
    return row;
  }

  componentBox(component) {
    const button = element("button", "", `${component.name}, of ${counted(component.size, "state")}`);
    button.id = component.name;
    button.setAttribute("aria-expanded", Boolean(component.expanded));
    const box = element("section", component.expanded ? "component" : "component collapsed", button);
    (component.expanded ? button : box).onclick = (event) => {
      if (event.target.closest("a")) return;
      event.stopPropagation();
      component.expanded = !component.expanded;
      this.update();
      byId(component.name).focus({ preventScroll: true });
    };
    return this.fill(box, component.expanded ? component.items : inputsOf(component));
  }

  fill(box, items) {
    for (const item of items) {
      if (this.rows.size >= this.mostRows) break;
      box.append(item.items ? this.componentBox(item) : this.stateRow(item));
    }
    return box;
  }

  drawArcs() {
    const frame = byId("drawing").getBoundingClientRect();
    const margin = byId("rows").getBoundingClientRect().left - frame.left;
    for (const drawn of this.rows.values()) {
      Object.assign(drawn, { box: drawn.row.getBoundingClientRect(), arcs: [] });
    }
    const arcs = document.createDocumentFragment();
    for (const from of this.rows.values()) {
      for (const [position, probability] of from.state.steps) {
        const to = this.rows.get(position);
        if (!to) continue;
        const leadsOn = to.box.top > from.box.top;
        const side = (box) => (leadsOn ? box.left : box.right) - frame.left;
        const level = (box, share) => box.top + share * box.height - frame.top;
        const [y1, y2] = [level(from.box, leadsOn ? 0.7 : 0.3), level(to.box, leadsOn ? 0.3 : 0.7)];
        const reach = margin * (0.3 + Math.abs(y2 - y1) / (Math.abs(y2 - y1) + 500));
        const x = leadsOn ? margin - reach : frame.width - margin + reach;
        const arc = document.createElementNS(byId("arcs").namespaceURI, "path");
        arc.setAttribute("d", `M${side(from.box)} ${y1}C${x} ${y1} ${x} ${y2} ${side(to.box)} ${y2}`);
        arc.setAttribute("stroke-width", 0.8 + 1.7 * probability);
        from.arcs.push(arc);
        to.arcs.push(arc);
        arcs.append(arc);
      }
    }
    byId("arcs").replaceChildren(arcs);
  }

  update() {
    const chain = abstractChain(this.root);
    const mass = data.components.every((one) => one.expanded) ? data.mass : massOf(chain);
    byId("mass").textContent = (mass === null ? "at least " : "") + toldFromBound(mass ?? data.mass);
    const all = Math.max(data.upper ? data.probability : 1 - data.probability, data.mass);
    const percent = (value) => `${all > 0 ? Math.min(100, (100 * value) / all) : 0}%`;
    byId("filled").style.width = percent(mass ?? data.mass);
    byId("bound").style.left = percent(data.allowed);
    this.rows.clear();
    byId("rows").replaceChildren(this.fill(element("div", ""), this.root.items));
    byId("more").hidden = this.rows.size === chain.length;
    this.drawArcs();
  }

  expandAll(expanded) {
    for (const component of data.components) component.expanded = expanded;
    this.update();
  }
}

function showCounterexample() {
  byId("notes").append(element("p", "", `The counterexample needs ` +
    `${data.states.length.toLocaleString("en")} of the ${counted(data.size, "state")}. ${data.legend}`));
  byId("verb").textContent = data.upper ? "holds" : "fails";
  byId("allowed").textContent = `${data.strict ? "less than" : "at most"} ${rounded(data.allowed, 12)}`;
  byId("controls").hidden = data.components.length === 0;
  byId("counterexample").hidden = false;
  rankStates();
  const page = new Page();
  byId("expand-all").onclick = () => page.expandAll(true);
  byId("collapse-all").onclick = () => page.expandAll(false);
  byId("more").onclick = () => {
    page.mostRows *= 2;
    page.update();
  };
  addEventListener("resize", () => page.drawArcs());
  page.update();
}

for (const note of data.notes) byId("notes").append(element("p", "", `Note: ${note}.`));
if (data.states) showCounterexample();
