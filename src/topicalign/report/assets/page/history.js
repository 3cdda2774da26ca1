// What the reader has chosen is kept in the tab's history, so that it outlives a reload.

const remembered = { ...history.state, isCovered: false };

function remember(choices = {}) {
  history.replaceState(Object.assign(remembered, choices), "");
}

remember();
