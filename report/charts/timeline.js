// The timeline's zoom, and the ticks of the part that is in sight.
{
    const scroller = document.querySelector("#timeline .scroller");
    const streams = scroller.firstElementChild;
    const axis = streams.querySelector(".ticks div");
    const milliseconds = streams.dataset.ns / 1e6;
    const LEAST_TICK_PIXELS = 80;

    const drawTicks = () => {
        const perPixel = milliseconds / axis.offsetWidth;
        const least = perPixel * LEAST_TICK_PIXELS;
        const power = Math.floor(Math.log10(least));
        const step = [1, 2, 5, 10].map(digit => digit * 10 ** power).find(size => size >= least);
        const first = Math.floor(scroller.scrollLeft * perPixel / step);
        const last = Math.min((scroller.scrollLeft + scroller.clientWidth) * perPixel, milliseconds) / step;
        axis.replaceChildren();
        for (let index = first; index <= last; index++) {
            const tick = axis.appendChild(document.createElement("b"));
            tick.style.left = `${100 * index * step / milliseconds}%`;
            tick.textContent = (index * step).toFixed(Math.max(0, -power));
        }
    };

    // What is in the middle stays there.
    document.querySelector("#timeline input").addEventListener("input", event => {
        const middle = (scroller.scrollLeft + scroller.clientWidth / 2) / streams.offsetWidth;
        streams.style.width = `${100 * 2 ** event.target.value}%`;
        scroller.scrollLeft = middle * streams.offsetWidth - scroller.clientWidth / 2;
        drawTicks();
    });
    scroller.addEventListener("scroll", drawTicks);
    addEventListener("resize", drawTicks);
    drawTicks();
}
