// Steps through a trace, forwards and backwards. The page holds the steps as a list, which is all the state there is.
"use strict";

{
    const part = name => document.getElementById(`trace-${name}`);
    const steps = [...part("steps").children];
    let current = 0;

    // The values that the function of step `last` has given so far, by name. Those of its callees have ended.
    function valuesUpTo(last) {
        let frames = [];
        for (const step of steps.slice(0, last + 1)) {
            const depth = Number(step.dataset.depth);
            frames = "launch" in step.dataset ? [] : frames.slice(0, depth + 1);
            frames[depth] ??= new Map();
            for (const value of step.querySelectorAll("span"))
                frames[depth].set(value.firstChild.textContent, {text: value.lastChild.textContent, step});
        }
        return frames.at(-1);
    }

    // Scrolls only the pane, and not the page.
    function reveal(pane, element) {
        const outer = pane.getBoundingClientRect(), inner = element.getBoundingClientRect();
        if (inner.top < outer.top || inner.bottom > outer.bottom)
            pane.scrollTop += inner.top - outer.top - outer.height / 2;
    }

    function highlight(pane, element) {
        pane.querySelector(".current")?.classList.remove("current");
        if (element) {
            element.classList.add("current");
            reveal(pane, element);
        }
    }

    function showValues() {
        part("values").replaceChildren();
        let changed = null;
        for (const [name, value] of valuesUpTo(current)) {
            const row = part("values").insertRow();
            row.insertCell().textContent = name;
            row.insertCell().textContent = value.text;
            if (value.step === steps[current]) {
                row.className = "current";
                changed = row;
            }
        }
        if (changed)
            reveal(part("values"), changed);
    }

    function goTo(index) {
        current = Math.max(0, Math.min(index, steps.length - 1));
        highlight(part("steps"), steps[current]);
        highlight(part("source"), document.getElementById(steps[current].dataset.at));
        showValues();
        part("slider").value = current;
        part("back").disabled = current === 0;
        part("forward").disabled = current === steps.length - 1;
        part("status").textContent = `step ${current + 1} of ${steps.length}`;
    }

    steps.forEach((step, index) => {
        step.style.setProperty("--depth", Math.min(step.dataset.depth, 12));
        step.addEventListener("click", () => goTo(index));
    });
    part("slider").max = steps.length - 1;
    part("slider").addEventListener("input", event => goTo(Number(event.target.value)));
    part("back").addEventListener("click", () => goTo(current - 1));
    part("forward").addEventListener("click", () => goTo(current + 1));
    document.getElementById("trace").addEventListener("keydown", event => {
        const target = {ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: steps.length - 1}[event.key];
        if (target !== undefined) {
            event.preventDefault();
            goTo(target);
        }
    });
    goTo(0);
}
