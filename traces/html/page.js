// The page of one trace. Its address names the step in view.
(() => {
  /** @type {View} */
  const view = JSON.parse(document.getElementById("view")?.textContent ?? "");
  const wanted = () => Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? view.decisive);
  let pending = 0;
  const viewer = mcheckViewer(/** @type {HTMLElement} */ (document.querySelector("main")), {
    onMove(position) { // browsers limit how often the address may change
      clearTimeout(pending);
      pending = setTimeout(() => history.replaceState(null, "", "#step=" + position), 100);
    },
  });
  viewer.show(view, wanted());
  addEventListener("hashchange", () => viewer.go(wanted()));
  document.body.classList.toggle("wide", view.pictures.every(({ width }) => width > 718)); // too wide for upright A4
})();
