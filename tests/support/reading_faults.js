// What would keep a reader from reading the open page, as lists that should be empty.
() => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const pixels = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
  const isBroken = (text, { index, 0: word }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length > 1;
  };
  const texts = (elements) => elements.map((e) => e.textContent || e.outerHTML);
  return {
    wide: document.documentElement.scrollWidth > innerWidth,
    tiny: texts(all(".gt svg text").filter((e) => !e.closest(".gt-chip, .gt-thumbnail") && pixels(e) < 10)),
    cut: texts(all(".gt-standing .gt-formula").filter((e) => e.scrollWidth > e.clientWidth + 1)),
    broken: all(".gt-rows a, .gt-card strong").flatMap(({ firstChild: text }) =>
      [...text.data.matchAll(/\p{L}+/gu)].filter((word) => isBroken(text, word)).map(String),
    ),
    white: texts(all(".gt :is(img, svg)").filter((e) => getComputedStyle(e).backgroundColor === "rgb(255, 255, 255)")),
    missing: texts(all("img").filter((e) => !e.naturalWidth)),
  };
}
