
// Added to simcord's script.
document.title = "Astragal playground";

// Enter sends a command that is complete.
document.addEventListener("keydown", (event) => {
  const form = document.getElementById("channel-composer");
  const box = event.target;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !form.contains(box)) return;
  const line = form.querySelector(".command-popup:not([hidden]) .is-active");
  if (box.matches(".command-option-input") && line?.dataset.value === box.value) {
    // simcord would pick this suggestion, offer it again, and so never send.
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  } else if (line?.querySelector("strong")?.textContent === box.value?.trim()) {
    // A whole name: once simcord has picked it, send it unless it asks for an option.
    setTimeout(() => form.querySelector(".command-pill") || form.requestSubmit());
  }
}, true);

// Bring a new message into sight. simcord does so only from the very foot of the channel.
let newest = null;
new MutationObserver(() => {
  const last = document.getElementById("channel-message-list").lastElementChild;
  if (last?.dataset.messageId === newest) return;
  newest = last?.dataset.messageId;
  const follow = () => window.simcordPreview.ready ? last?.scrollIntoView(false) : setTimeout(follow, 20);
  follow();
}).observe(document.getElementById("channel-message-list"), { childList: true });

// Discord shows a link to a message as its channel's name, and a tap on it goes to the message.
const messages = document.getElementById("channel-message-list");
new MutationObserver(() => {
  for (const link of messages.querySelectorAll('a[href^="https://discord.com/channels/"]:not(.jump)')) {
    const id = link.href.split("/").at(-1);
    link.className = "jump";
    link.textContent = "#table › 💬";
    link.onclick = (event) => {
      event.preventDefault();
      messages.querySelector(`[data-message-id="${id}"]`)?.scrollIntoView();
    };
  }
}).observe(messages, { childList: true, subtree: true });
