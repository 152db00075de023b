// The HTML report's two interactions: shading lines by a count, and drawing which lane of a warp touches what.
"use strict";

const BANKS = 32, BANK_BYTES = 4, SECTOR_BYTES = 32, ROW_BYTES = BANKS * BANK_BYTES;
const MARGIN = 84, BYTE_WIDTH = 6.25, ROW_HEIGHT = 15; // in the picture's own units

function shade(table, heading) {
    const rows = [...table.querySelectorAll("tr[id]")];
    const values = rows.map(row => Number(row.cells[heading.cellIndex]?.textContent) || 0);
    const most = values.reduce((a, b) => Math.max(a, b), 1);
    rows.forEach((row, i) => row.style.setProperty("--heat", values[i] / most));
    for (const button of table.tHead.querySelectorAll("button"))
        button.setAttribute("aria-pressed", button.parentNode === heading);
}

function draw(parent, tag, attributes, text) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, value);
    if (text !== undefined)
        element.textContent = text;
    return parent.appendChild(element);
}

// The rectangle of `size` bytes from `byte` of a row. Row 0 holds the headings.
function area(row, byte, size) {
    return {x: MARGIN + byte * BYTE_WIDTH, y: row * ROW_HEIGHT, width: size * BYTE_WIDTH, height: ROW_HEIGHT};
}

function write(parent, box, text, kind = "") {
    draw(parent, "text", {x: box.x + box.width / 2, y: box.y + box.height / 2, class: kind}, text);
}

function labelRow(svg, row, text) {
    write(svg, area(row, -1, 0), text, "label edge");
}

// Lanes that share a place get one box, with the first one's number and a plus.
function drawLanes(svg, box, lanes, isClash) {
    const group = draw(svg, "g", {class: isClash ? "lane clash" : "lane", "data-lanes": lanes.join(",")});
    draw(group, "title", {}, (lanes.length > 1 ? "lanes " : "lane ") + lanes.join(", "));
    draw(group, "rect", box);
    if (box.width >= 2 * BYTE_WIDTH)
        write(group, box, lanes[0] + (lanes.length > 1 ? "+" : ""));
    return group;
}

// A map from each place to the lanes that touch it, where `placeOf` gives a lane's place from its offset.
function groupLanes(offsets, placeOf) {
    const places = new Map();
    offsets.forEach((offset, lane) => {
        if (offset !== null)
            places.set(placeOf(offset), [...(places.get(placeOf(offset)) ?? []), lane]);
    });
    return places;
}

// A column for each bank, in which the different words that lanes want pile up. Returns the number of rows.
function drawBanks(svg, request) {
    labelRow(svg, 0, "bank");
    for (let bank = 0; bank < BANKS; bank++)
        write(svg, area(0, bank * BANK_BYTES, BANK_BYTES), bank, "label");
    const depths = new Array(BANKS).fill(0);
    for (const [word, lanes] of groupLanes(request.offsets, offset => Math.floor(offset / BANK_BYTES))) {
        const bank = word % BANKS, row = ++depths[bank];
        const box = area(row, bank * BANK_BYTES, Math.max(request.size, BANK_BYTES));
        drawLanes(svg, box, lanes, row > request.ideal).dataset.bank = bank;
    }
    const rows = Math.max(...depths);
    for (let row = 1; row <= rows; row++) {
        labelRow(svg, row, `turn ${row}`);
        draw(svg, "rect", area(row, 0, ROW_BYTES));
    }
    return rows;
}

// A row for each 128 bytes that lanes touch, cut into sectors. Returns the number of rows.
function drawSectors(svg, request) {
    const places = groupLanes(request.offsets, offset => offset);
    const starts = [...new Set([...places.keys()].map(offset => offset - offset % ROW_BYTES))].sort((a, b) => a - b);
    const fetched = new Set([...places.keys()].map(offset => offset - offset % SECTOR_BYTES));
    labelRow(svg, 0, "byte");
    starts.forEach((start, i) => labelRow(svg, i + 1, `+${start}`));
    for (let byte = 0; byte < ROW_BYTES; byte += SECTOR_BYTES) {
        write(svg, area(0, byte, SECTOR_BYTES), `${byte} to ${byte + SECTOR_BYTES - 1}`, "label");
        starts.forEach((start, i) => {
            const isFetched = request.memory === "global" && fetched.has(start + byte);
            draw(svg, "rect", {...area(i + 1, byte, SECTOR_BYTES), class: isFetched ? "fetched" : ""});
        });
    }
    for (const [offset, lanes] of places) {
        const row = starts.indexOf(offset - offset % ROW_BYTES) + 1;
        const group = drawLanes(svg, area(row, offset % ROW_BYTES, request.size), lanes, false);
        group.dataset.sector = Math.floor(offset / SECTOR_BYTES);
    }
    return starts.length;
}

function caption(name, request) {
    const [unit, legend] = {
        shared: ["wavefront", "Each box is a lane, in the bank that it hits; a bank serves one word a turn."],
        global: ["sector", "Each box is a lane, at the bytes that it wants; red bytes are fetched for nothing."],
        constant: ["turn", "Each box is a lane, at the bytes that it wants; one address is served a turn."],
    }[request.memory];
    const cost = `${request.cost} ${unit}${request.cost === 1 ? "" : "s"}`;
    const verdict = request.cost > request.ideal ? `where ${request.ideal} would do` : "which is ideal";
    return `${name}: the worst warp takes ${cost}, ${verdict}. ${legend}`;
}

function choose(button) {
    const wasChosen = button.getAttribute("aria-pressed") === "true";
    document.getElementById("picture")?.remove();
    for (const other of document.querySelectorAll(".access"))
        other.setAttribute("aria-pressed", other === button && !wasChosen);
    if (wasChosen)
        return;

    const data = button.dataset;
    const request = {
        memory: data.memory, size: Number(data.size), cost: Number(data.cost), ideal: Number(data.ideal),
        offsets: data.offsets.split(",").map(offset => offset === "" ? null : Number(offset)),
    };
    const figure = button.closest("tr").nextElementSibling.cells[1].appendChild(document.createElement("figure"));
    figure.id = "picture";
    figure.appendChild(document.createElement("figcaption")).textContent = caption(button.textContent, request);
    const svg = draw(figure, "svg", {role: "img", "aria-label": "which lane touches which bytes"});
    const rows = request.memory === "shared" ? drawBanks(svg, request) : drawSectors(svg, request);
    svg.setAttribute("viewBox", `0 0 ${MARGIN + ROW_BYTES * BYTE_WIDTH + 1} ${(rows + 1) * ROW_HEIGHT + 1}`);
}

const accesses = [...document.querySelectorAll(".access")];
const waste = button => button.dataset.cost - button.dataset.ideal;
const worst = accesses.reduce((a, b) => waste(b) > waste(a) ? b : a, accesses[0]);
for (const button of accesses)
    button.addEventListener("click", () => choose(button));
if (worst)
    choose(worst);

// Lines start out shaded by the count in which the worst access wastes, or else by instructions.
const firstKey = worst && waste(worst) > 0 &&
    {shared: "shared_wavefronts", global: "global_sectors", constant: "constant_addresses"}[worst.dataset.memory];
for (const table of document.querySelectorAll(".listing table")) {
    const headings = [...table.querySelectorAll("th[data-key]")];
    for (const heading of headings)
        heading.firstChild.addEventListener("click", () => shade(table, heading));
    if (headings.length > 0)
        shade(table, headings.find(heading => heading.dataset.key === firstKey) ?? headings[0]);
}
