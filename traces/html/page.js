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

  const upright = 710; // what A4 has between its margins
  document.body.classList.toggle("wide", Number(document.querySelector(".drawing svg")?.getAttribute("width")) > upright);
})();
