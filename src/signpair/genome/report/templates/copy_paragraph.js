// Where a browser does not let the page copy, the paragraph is selected for the reader.
document.getElementById("copy-paragraph").addEventListener("click", async () => {
  const paragraph = document.getElementById("paragraph");
  const status = document.getElementById("copied");
  try {
    await navigator.clipboard.writeText(paragraph.textContent);
    status.textContent = "Copied.";
  } catch {
    getSelection().selectAllChildren(paragraph);
    status.textContent = "Selected. Copy it with your keyboard.";
  }
});
