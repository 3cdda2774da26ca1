// The page reads without this script, which only adds the two switches.

document.querySelector(".controls").hidden = false;

document.getElementById("unfold").addEventListener("change", ({ target }) => {
  for (const fold of document.querySelectorAll(".fold")) fold.open = target.checked;
});

document.getElementById("apart").addEventListener("change", ({ target }) => {
  document.body.classList.toggle("apart", target.checked);
});
