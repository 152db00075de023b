// The panes of --emit=html. page.c describes the data. Text from the program only ever becomes text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const strings = data.strings;
const ROW_HEIGHT = 16;

/**
 * @typedef {object} Row
 * @property {string} text
 * @property {number} origin  the row of the source pane that it came from, from 1; 0 for none
 * @property {number} column  within that row
 * @property {number} depth
 * @property {string} change  "added", "removed" or "kept", in a pass's change
 */

/** @param {number[]} numbers @returns {Row[]} */
function unpack(numbers) {
    const rows = [];
    for (let i = 0; i < numbers.length; i += 4)
        rows.push({text: strings[numbers[i]], origin: numbers[i + 1], column: numbers[i + 2], depth: numbers[i + 3],
                   change: ""});
    return rows;
}

function element(tag, className, text) {
    const made = document.createElement(tag);
    made.className = className;
    made.textContent = text ?? "";
    return made;
}

// ---- Colour. In each pattern, a group's name is the class of what it matches. ----

const NUMBER = String.raw`(?<number>\b\d[\w.]*)`;
const STRING = String.raw`(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')`;
const C_TYPE = String.raw`(?<type>\b(?:void|bool|char|short|int|long|float|double|signed|unsigned|auto|size_t)\b)`;
const pattern = (...parts) => new RegExp(parts.join("|"), "g");
const keywords = new Set(["threadIdx", "blockIdx", "blockDim", "gridDim"]);

const syntax = {
    source: pattern(String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))`, STRING, C_TYPE, NUMBER, String.raw`(?<word>#\s*\w+|\w+)`),
    tokens: pattern(String.raw`(?<keyword>(?<=^keyword +)\S+)`, String.raw`(?<number>(?<=^number +)\S+)`,
                    String.raw`(?<value>(?<=^name +)\S+)`, String.raw`(?<string>(?<=literal )\S.*)`,
                    String.raw`(?<quiet>^\w+(?: literal)?)`),
    tree: pattern(String.raw`(?<quiet>^(?!parameter )[a-z ]*[a-z]:|\(place\)|\[line \d+\])`,
                  String.raw`(?<keyword>(?<=^|^(?!parameter )[a-z ]*[a-z]: )[a-z-]+)`, STRING, C_TYPE, NUMBER),
    ir: pattern(String.raw`(?<comment>;.*)`, STRING, String.raw`(?<value>[%@][\w.$-]+|^[\w.]+:)`,
                String.raw`(?<type>\b(?:i\d+|ptr|float|double|half|void|label)\b)`,
                String.raw`(?<keyword>(?<== |^  |^)[a-z]+\b)`, NUMBER),
    ptx: pattern(String.raw`(?<comment>//.*|^\s*\.loc\b.*)`, STRING, String.raw`(?<value>[%$][\w.$]+)`,
                 String.raw`(?<type>\.(?:[bsuf]\d+|pred)\b)`, String.raw`(?<keyword>(?<=^\s*(?:@\S+\s+)?)\.?[a-z]\w*)`, NUMBER),
};

/** Cuts `text` into [text, class] pieces. */
function colour(text, language) {
    const pieces = [];
    let done = 0;
    for (const match of text.matchAll(syntax[language])) {
        let kind = Object.keys(match.groups).find(name => match.groups[name] !== undefined);
        if (kind === "word")
            kind = keywords.has(match[0]) || match[0][0] === "#" ? "keyword" : "";
        pieces.push([text.slice(done, match.index), ""], [match[0], kind]);
        done = match.index + match[0].length;
    }
    pieces.push([text.slice(done), ""]);
    return pieces.filter(([piece]) => piece);
}

// ---- What is pointed at ----

const pointed = {origins: new Set(), column: 0, pane: null, isHeld: false};
const panes = [];

/** Lights all that came from the source rows `origins`, and scrolls to it in every pane but `pane`. */
function point(pane, origins, column) {
    Object.assign(pointed, {origins: new Set(origins.filter(origin => origin)), column, pane});
    for (const other of panes)
        other.light(other !== pane);
}

class Pane {
    constructor(id) {
        this.section = document.getElementById(id);
        this.title = this.section.firstElementChild.textContent;
        this.count = element("span", "count");
        const bar = element("div", "bar");
        bar.append(...this.section.children, this.count);
        this.scroller = element("div", "scroller");
        Object.assign(this.scroller, {tabIndex: 0, role: "listbox", ariaLabel: this.title});
        this.section.append(bar, this.scroller);
        this.current = -1; // the item that was pointed at last
        this.lit = [];

        this.scroller.addEventListener("mousemove", event => {
            if (!pointed.isHeld)
                this.pointAtTarget(event.target);
        });
        this.scroller.addEventListener("click", event => {
            const wasHeldHere = pointed.isHeld && pointed.pane === this && this.indexOf(event.target) === this.current;
            this.pointAtTarget(event.target);
            pointed.isHeld = !wasHeldHere;
        });
        this.scroller.addEventListener("keydown", event => this.onKey(event));
        panes.push(this);
    }

    indexOf(target) {
        return Number(target.closest("[data-index]")?.dataset.index ?? -1);
    }

    pointAtTarget(target) {
        const index = this.indexOf(target);
        if (index >= 0 && (index !== this.current || pointed.pane !== this))
            this.pointAt(index);
    }

    /** The item that `key` leads to, or undefined if it is no key for moving. */
    destination(key) {
        const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT);
        const step = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page}[key];
        const hasJustArrived = pointed.pane !== this && this.lit.length > 0;
        if (step)
            return hasJustArrived ? this.lit[0] : this.current + step;
        if (key === "n")
            return this.lit.find(index => hasJustArrived || index > this.current) ?? this.lit[0];
        if (key === "p")
            return this.lit.findLast(index => hasJustArrived || index < this.current) ?? this.lit.at(-1);
        return {Home: 0, End: this.length - 1}[key];
    }

    onKey(event) {
        const wanted = this.destination(event.key);
        if (wanted === undefined || this.length === 0 || event.ctrlKey || event.metaKey || event.altKey)
            return;
        event.preventDefault();
        const index = Math.max(0, Math.min(this.length - 1, wanted));
        pointed.isHeld = true;
        this.reveal(index);
        this.pointAt(index);
    }

    showCount(noun) {
        this.count.textContent = this.lit.length ? `${this.lit.length} ${noun}${this.lit.length > 1 ? "s" : ""}` : "";
    }
}

/** Rows of text, of which only those in sight exist as elements. */
class ListPane extends Pane {
    constructor(id, language) {
        super(id);
        this.language = language;
        this.sheet = element("div", "sheet");
        this.scroller.append(this.sheet);
        this.rows = [];
        this.scroller.addEventListener("scroll", () => this.draw());
        new ResizeObserver(() => this.draw()).observe(this.scroller);
    }

    get length() {
        return this.rows.length;
    }

    show(rows) {
        const widest = rows.reduce((most, row) => Math.max(most, row.text.length + this.indent(row)), 0);
        this.rows = rows;
        this.current = -1;
        this.sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
        this.sheet.style.width = `${widest + 4}ch`;
        this.scroller.scrollTop = 0;
        this.light(true);
    }

    pointAt(index) {
        this.current = index;
        point(this, [this.rows[index].origin], this.rows[index].column);
    }

    isInSight(index) {
        const top = index * ROW_HEIGHT - this.scroller.scrollTop;
        return top >= 0 && top + ROW_HEIGHT <= this.scroller.clientHeight;
    }

    reveal(index) {
        const top = index * ROW_HEIGHT;
        const lowest = top + ROW_HEIGHT - this.scroller.clientHeight;
        this.scroller.scrollTop = Math.max(lowest, Math.min(top, this.scroller.scrollTop));
    }

    light(mayScroll) {
        this.lit = [];
        this.rows.forEach((row, index) => pointed.origins.has(row.origin) && this.lit.push(index));
        const fitting = this.lit.slice(0, Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 1);
        if (mayScroll && !fitting.every(index => this.isInSight(index)))
            this.scroller.scrollTop = (this.lit[0] - 1) * ROW_HEIGHT;
        this.showCount("line");
        this.draw();
    }

    indent(row) {
        return Math.min(row.depth, 100);
    }

    prefix(row) {
        const sign = {added: "+", removed: "-", kept: " "}[row.change] ?? "";
        return sign + " ".repeat(this.indent(row));
    }

    pieces(row) {
        return colour(row.text, this.language).map(([text, kind]) => element("span", kind, text));
    }

    drawRow(index) {
        const row = this.rows[index];
        const isCurrent = index === this.current && pointed.pane === this;
        const line = element("div", `row ${row.change}`);
        line.classList.toggle("lit", pointed.origins.has(row.origin));
        line.classList.toggle("current", isCurrent);
        Object.assign(line, {id: `${this.section.id}-${index}`, role: "option", ariaSelected: isCurrent});
        line.dataset.index = index;
        line.style.top = `${index * ROW_HEIGHT}px`;
        line.append(element("span", "gutter", this.prefix(row)), ...this.pieces(row));
        return line;
    }

    /** A row that looks the same is kept, so that a click or a selection in it is not lost. */
    draw() {
        const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - 4);
        const end = Math.min(this.length, first + Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 8);
        const old = new Map([...this.sheet.children].map(line => [line.id, line]));
        let previous = null;
        for (let index = first; index < end; index++) {
            let line = this.drawRow(index);
            if (old.get(line.id)?.isEqualNode(line)) {
                line = old.get(line.id);
                old.delete(line.id);
            } else {
                this.sheet.insertBefore(line, previous ? previous.nextSibling : this.sheet.firstChild);
            }
            previous = line;
        }
        old.forEach(line => line.remove());
        this.scroller.setAttribute("aria-activedescendant", `${this.section.id}-${this.current}`);
    }
}

class SourcePane extends ListPane {
    show(rows) {
        let isInComment = false;
        rows.forEach((row, index) => {
            Object.assign(row, {origin: index + 1, number: row.depth, startsInComment: isInComment});
            if (!isInComment && !row.text.includes("/*"))
                return;
            const [text, kind] = colour((isInComment ? "/* " : "") + row.text, "source").at(-1);
            isInComment = kind === "comment" && text.startsWith("/*") && !/^\/\*.*\*\/$/.test(text);
        });
        this.digits = String(rows.length).length;
        super.show(rows);
    }

    indent() {
        return this.digits + 1;
    }

    prefix(row) {
        return `${String(row.number || "").padStart(this.digits)} `;
    }

    /** Also marks the word or the sign at which the thing that is pointed at starts. */
    pieces(row) {
        const opening = row.startsInComment ? "/* " : "";
        const pieces = colour(opening + row.text, "source");
        if (opening)
            pieces[0][0] = pieces[0][0].slice(opening.length);
        let before = pointed.origins.has(row.origin) ? pointed.column - 1 : -1;
        return pieces.map(([text, kind]) => {
            const characters = [...text];
            const span = element("span", kind, text);
            if (before >= 0 && before < characters.length) {
                const [, word, rest] = /^([\w.]+|.)(.*)$/su.exec(characters.slice(before).join(""));
                span.replaceChildren(characters.slice(0, before).join(""), element("mark", "", word), rest);
            }
            before -= characters.length;
            return span;
        });
    }
}

// ---- A pass's change ----

/** The longest run of `pairs` whose second members rise too, by patience sorting. */
function longestRisingRun(pairs) {
    const piles = [];
    for (const pair of pairs) {
        let low = 0;
        for (let high = piles.length; low < high;) {
            const middle = (low + high) >> 1;
            if (piles[middle].pair[1] < pair[1])
                low = middle + 1;
            else
                high = middle;
        }
        piles[low] = {pair, before: piles[low - 1]};
    }
    const run = [];
    for (let card = piles.at(-1); card; card = card.before)
        run.push(card.pair);
    return run.reverse();
}

/** Pairs the lines that stand once on each side. Values keep their names, so nearly all that stay are such lines. */
function anchors(before, after) {
    const places = rows => rows.reduce((map, row, i) => map.set(row.text, map.has(row.text) ? -1 : i), new Map());
    const [inBefore, inAfter] = [places(before), places(after)];
    const pairs = before.map((row, i) => [inBefore.get(row.text) === i ? i : -1, inAfter.get(row.text) ?? -1]);
    return longestRisingRun(pairs.filter(([a, b]) => a >= 0 && b >= 0));
}

/** Calls `add(row, change)` for each row of both, in order. */
function compare(before, after, add) {
    const addAll = (rows, change) => rows.forEach(row => add(row, change));
    const isSame = (a, b) => a && b && a.text === b.text;
    let start = 0;
    while (isSame(before[start], after[start]))
        start++;
    let end = 0;
    while (start + end < Math.min(before.length, after.length) && isSame(before.at(-1 - end), after.at(-1 - end)))
        end++;
    const [old, fresh] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];

    addAll(after.slice(0, start), "kept");
    const pairs = old.length && fresh.length ? anchors(old, fresh) : [];
    let [a, b] = [0, 0];
    for (const [nextA, nextB] of pairs) {
        if (nextA > a || nextB > b)
            compare(old.slice(a, nextA), fresh.slice(b, nextB), add);
        add(fresh[nextB], "kept");
        [a, b] = [nextA + 1, nextB + 1];
    }
    if (pairs.length > 0) {
        compare(old.slice(a), fresh.slice(b), add);
    } else {
        addAll(old, "removed");
        addAll(fresh, "added");
    }
    addAll(after.slice(after.length - end), "kept");
}

const comment = text => ({text: `; ${text}`, origin: 0, column: 0, depth: 0, change: ""});

function changeOf(index) {
    const CONTEXT = [0, -1, 1, -2, 2];
    const stage = data.stages[index];
    const rows = [comment(strings[stage.sentence])];
    if (!stage.rows)
        return [...rows, comment("it changed nothing here")];
    const all = [];
    compare(unpack(codeAt(index - 1).rows), unpack(stage.rows), (row, change) => {
        row.change = change;
        all.push(row);
    });
    const isChanged = i => all[i] && all[i].change !== "kept";
    let shown = -1;
    all.forEach((row, i) => {
        if (!CONTEXT.some(distance => isChanged(i + distance)) && !row.text.startsWith("define"))
            return;
        if (i > shown + 1)
            rows.push(comment("…"));
        rows.push(row);
        shown = i;
    });
    return rows;
}

/** The last stage up to `index` that changed anything. */
function codeAt(index) {
    return data.stages.findLast((stage, i) => i <= index && stage.rows);
}

// ---- The control-flow graph ----

function svg(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes))
        made.setAttribute(name, value);
    made.append(...children);
    return made;
}

const BOX = {width: 112, height: 32, across: 118, down: 50, lane: 7};

/** Blocks come in reverse postorder, so one sweep puts each a layer below all that lead forwards to it. */
function layOut(blocks) {
    const layers = [];
    const lowest = new Map(); // of each loop, by its header
    blocks.forEach((block, index) => {
        for (const loop of block.leaves ?? []) // what follows a loop is drawn below it, and not beside it
            block.layer = Math.max(block.layer, lowest.get(loop) + 1);
        lowest.set(block.loop, Math.max(block.layer, lowest.get(block.loop) ?? 0));
        (layers[block.layer] ??= []).push(block);
        for (const next of block.successors.filter(successor => successor > index)) {
            blocks[next].layer = Math.max(blocks[next].layer, block.layer + 1);
            if (blocks[next].loop !== block.loop && block.loop >= 0)
                (blocks[next].leaves ??= []).push(block.loop);
        }
    });
    const widest = layers.reduce((most, layer) => Math.max(most, layer.length), 0);
    layers.forEach((layer, depth) => layer.forEach((block, place) => {
        block.x = (place + (widest - layer.length) / 2) * BOX.across + BOX.across / 2;
        block.y = depth * BOX.down + 14;
    }));
    return {width: widest * BOX.across, height: layers.length * BOX.down + 8};
}

/** An edge that passes a layer goes round the side: on the right if it goes down, and on the left if it goes back. */
function routeEdges(blocks, width) {
    const edges = blocks.flatMap(from => from.successors.map(index => ({from, to: blocks[index]})));
    const reach = edge => Math.abs(edge.to.layer - edge.from.layer);
    const lanes = {left: [], right: []}; // for each layer, how many are taken
    const paths = edges.sort((a, b) => reach(a) - reach(b)).map(({from, to}) => {
        const bottom = from.y + BOX.height;
        const extent = {top: Math.min(from.y, to.y), bottom: Math.max(from.y, to.y)};
        if (to.layer === from.layer + 1)
            return {...extent, d: `M${from.x} ${bottom}L${to.x + (from.x - to.x) / 5} ${to.y}`, isBack: false};
        const isBack = to.layer <= from.layer;
        const taken = isBack ? lanes.left : lanes.right;
        const [first, last] = isBack ? [to.layer, from.layer] : [from.layer + 1, to.layer - 1];
        let lane = 0;
        for (let layer = first; layer <= last; layer++)
            lane = Math.max(lane, taken[layer] ?? 0);
        for (let layer = first; layer <= last; layer++)
            taken[layer] = lane + 1;
        const [side, shift] = isBack ? [-lane * BOX.lane, -35] : [width + lane * BOX.lane, 35];
        const d = `M${from.x + shift} ${bottom}v6H${side}V${to.y - 9}H${to.x + shift}V${to.y}`;
        return {...extent, d, isBack};
    });
    const margin = taken => (taken.reduce((most, count) => Math.max(most, count), 0) + 1) * BOX.lane;
    return {paths, left: margin(lanes.left), right: margin(lanes.right)};
}

function drawBlock(blocks, index, classes) {
    const block = blocks[index];
    const shorten = (text, most) => text.length > most ? `…${text.slice(1 - most)}` : text;
    const dominator = blocks[block.dominator]?.name;
    const below = dominator ? `idom ${shorten(dominator, 13)}` : "no dominator";
    const code = block.rows.slice(0, 40).map(row => row.text).join("\n");
    return svg("g", {"data-index": index, id: `cfg-${index}`, role: "option", class: classes},
               svg("title", {}, `${block.name}:\n${code}`),
               svg("rect", {x: block.x - BOX.width / 2, y: block.y, width: BOX.width, height: BOX.height, rx: 4}),
               svg("text", {x: block.x, y: block.y + 14}, shorten(block.name, 15)),
               svg("text", {x: block.x, y: block.y + 26, class: "quiet"}, below));
}

class GraphPane extends Pane {
    constructor(id) {
        super(id);
        this.chooser = this.section.querySelectorAll("select")[1];
        this.chooser.addEventListener("change", () => this.choose(this.chooser.selectedIndex));
        this.scroller.addEventListener("scroll", () => this.draw());
        new ResizeObserver(() => this.draw()).observe(this.scroller);
        this.functions = [];
        this.blocks = [];
    }

    get length() {
        return this.blocks.length;
    }

    show(stage) {
        const rows = unpack(stage.rows);
        const chosen = this.chooser.value;
        this.functions = stage.functions.map(({name, blocks}) => ({
            name: strings[name],
            blocks: blocks.map(([label, first, count, dominator, loop, ...successors]) =>
                ({name: strings[label], rows: rows.slice(first, first + count), dominator, loop, successors, layer: 0})),
        }));
        this.chooser.replaceChildren(...this.functions.map(({name}) => new Option(name)));
        this.choose(Math.max(0, this.functions.findIndex(({name}) => name === chosen)));
        this.light(true);
    }

    choose(functionIndex) {
        this.chooser.selectedIndex = functionIndex;
        this.blocks = this.functions[functionIndex]?.blocks ?? [];
        this.current = -1;
        const {width, height} = layOut(this.blocks);
        const {paths, left, right} = routeEdges(this.blocks, width);
        const whole = left + width + right;
        Object.assign(this, {paths, left});
        this.picture = svg("svg", {width: whole, height, viewBox: `${-left} 0 ${whole} ${height}`});
        this.scroller.replaceChildren(this.picture);
        this.light(false);
    }

    /** Only what is in sight. */
    draw() {
        const top = this.scroller.scrollTop - 2 * BOX.down;
        const bottom = this.scroller.scrollTop + this.scroller.clientHeight + BOX.down;
        const parts = [svg("marker", {id: "arrow", refX: 6, refY: 3, markerWidth: 7, markerHeight: 7, orient: "auto"},
                           svg("path", {d: "M0 0L6 3L0 6z"}))];
        for (const path of this.paths.filter(path => path.bottom > top && path.top < bottom))
            parts.push(svg("path", {d: path.d, "marker-end": "url(#arrow)", class: path.isBack ? "back" : ""}));
        this.blocks.forEach((block, index) => {
            if (block.y < top || block.y > bottom)
                return;
            const isCurrent = index === this.current && pointed.pane === this;
            const classes = [block.loop >= 0 && "loop", this.lit.includes(index) && "lit", isCurrent && "current"];
            parts.push(drawBlock(this.blocks, index, classes.filter(name => name).join(" ")));
        });
        this.picture.replaceChildren(...parts);
    }

    pointAt(index) {
        this.current = index;
        point(this, this.blocks[index].rows.map(row => row.origin), 0);
    }

    reveal(index) {
        const {scrollTop, scrollLeft, clientHeight, clientWidth} = this.scroller;
        const [x, y] = [this.left + this.blocks[index].x, this.blocks[index].y];
        if (y < scrollTop || y + BOX.height > scrollTop + clientHeight)
            this.scroller.scrollTop = y - clientHeight / 3;
        if (Math.abs(x - scrollLeft - clientWidth / 2) > (clientWidth - BOX.width) / 2)
            this.scroller.scrollLeft = x - clientWidth / 2;
    }

    light(mayScroll) {
        const isLit = block => block.rows.some(row => pointed.origins.has(row.origin));
        if (mayScroll && !this.blocks.some(isLit)) {
            const holder = this.functions.findIndex(({blocks}) => blocks.some(isLit));
            if (holder >= 0)
                this.choose(holder);
        }
        this.lit = this.blocks.flatMap((block, index) => isLit(block) ? [index] : []);
        if (mayScroll && this.lit.length > 0)
            this.reveal(this.lit[0]);
        this.draw();
        this.scroller.setAttribute("aria-activedescendant", `cfg-${this.current}`);
        this.showCount("block");
    }
}

// ---- The page ----

/** Fills the pane's menu with the stages from `first` on, and calls `choose` for the one that is selected. */
function offerStages(pane, first, label, choose) {
    const menu = pane.section.querySelector("select");
    data.stages.forEach((stage, index) => index >= first && menu.add(new Option(label(stage, index), index)));
    menu.addEventListener("change", () => choose(Number(menu.value)));
    menu.value = data.stages.findIndex((stage, index) => index >= first && stage.rows);
    menu.selectedIndex = Math.max(0, menu.selectedIndex);
    choose(Number(menu.value));
    return menu;
}

function arrange() {
    const shown = panes.filter(pane => !pane.section.hidden).length;
    document.querySelector("main").style.setProperty("--columns", shown <= 3 ? Math.max(1, shown) : Math.ceil(shown / 2));
    document.querySelector("main").classList.toggle("whole", shown === panes.length);
    panes.forEach(pane => pane.toggle.ariaPressed = !pane.section.hidden);
}

/** Shows a pane with only the source beside it; or all of them again. */
function zoom(pane) {
    const areAllShown = panes.every(other => !other.section.hidden);
    for (const other of panes)
        other.section.hidden = areAllShown && other !== pane && other !== panes[0];
    arrange();
}

const source = new SourcePane("source", "source");
const tokens = new ListPane("tokens", "tokens");
const ast = new ListPane("ast", "tree");
const typed = new ListPane("typed", "tree");
const ir = new ListPane("ir", "ir");
const passes = new ListPane("passes", "ir");
const cfg = new GraphPane("cfg");
const ptx = new ListPane("ptx", "ptx");

document.title = `${strings[data.file]} - minicuc`;
document.getElementById("file").textContent = strings[data.file];
panes.forEach((pane, index) => {
    pane.toggle = element("button", "", `${index + 1} ${pane.title}`);
    pane.toggle.addEventListener("click", () => {
        pane.section.hidden = !pane.section.hidden;
        arrange();
        pane.light(true);
    });
    document.getElementById("toggles").append(pane.toggle);
});
arrange();

const tokenRows = unpack(data.tokens);
tokenRows.forEach(row => row.text.startsWith("keyword") && keywords.add(row.text.split(" ").at(-1)));
source.show(unpack(data.source));
tokens.show(tokenRows);
ast.show(unpack(data.ast));
typed.show(unpack(data.typed));
ptx.show(unpack(data.ptx));
const stageLabel = (stage, index) => index === 0 ? "as lowered" : `after ${strings[stage.pass]}`;
offerStages(ir, 0, stageLabel, index => ir.show(unpack(codeAt(index).rows)));
offerStages(cfg, 0, stageLabel, index => cfg.show(codeAt(index)));
const passLabel = (stage, index) => `${index}. ${strings[stage.pass]}${stage.rows ? "" : " (no change)"}`;
const passMenu = offerStages(passes, 1, passLabel, index => passes.show(changeOf(index)));

document.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey)
        return;
    const passStep = {"[": -1, "]": 1}[event.key];
    if (passStep && passMenu.options[passMenu.selectedIndex + passStep]) {
        passMenu.selectedIndex += passStep;
        passMenu.dispatchEvent(new Event("change"));
    } else if (event.key === "Escape") {
        pointed.isHeld = false;
    } else if (event.target.tagName === "SELECT") { // which takes letters and digits for itself
        return;
    } else if (/^[1-8]$/.test(event.key)) {
        panes[event.key - 1].toggle.click();
    } else if (event.key === "z") {
        zoom(panes.find(pane => pane.section.contains(document.activeElement)) ?? pointed.pane);
    }
});
source.scroller.focus();
