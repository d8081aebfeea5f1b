// A table that is cut off can look complete, so one that is wider than the page says so.
const scrollObserver = new ResizeObserver((changes) => {
  for (const { target: frame } of changes) {
    frame.classList.toggle("overflowing", frame.scrollWidth > frame.clientWidth + 1);
  }
});
for (const frame of document.querySelectorAll(".scroll")) {
  const hint = document.createElement("p");
  hint.className = "scroll-hint";
  hint.textContent = "Scroll sideways to see the rest →";
  frame.before(hint);
  scrollObserver.observe(frame);
}
