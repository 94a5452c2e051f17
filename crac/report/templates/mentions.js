// Choosing a mention lights up its entity, and outlines the counterparts that lie in others.
// A notebook runs this once for every document that it shows.
if (!window.cracChoose) {
  window.cracChoose = (root, mention) => {
    for (const old of root.querySelectorAll(".lit, .related")) old.classList.remove("lit", "related");
    root.classList.toggle("choosing", Boolean(mention));
    if (mention) {
      const lit = [...root.querySelectorAll(`.m[data-e="${mention.dataset.e}"]`)];
      const partners = new Set(lit.map((m) => m.dataset.p));
      for (const m of lit) m.classList.add("lit");
      for (const m of root.querySelectorAll(".m[data-p]:not(.lit)")) {
        if (partners.has(m.dataset.m)) m.classList.add("related");
      }
    }
    root.dispatchEvent(new CustomEvent("chosen", { detail: mention }));
  };
  document.addEventListener("click", (event) => {
    const root = event.target.closest(".crac");
    if (root) cracChoose(root, event.target.closest(".m"));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      for (const root of document.querySelectorAll(".crac.choosing")) cracChoose(root, null);
    } else if (["Enter", " "].includes(event.key) && event.target.matches(".crac .m")) {
      event.preventDefault();
      cracChoose(event.target.closest(".crac"), event.target);
    }
  });
}
