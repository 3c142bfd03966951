// The demo site's own script: the review panel, and search results that grow on scrolling.
const settings = JSON.parse(document.getElementById("env").textContent);

async function ask(operationName, input) {
  const response = await fetch("/dml/graphql?lang=en-gb", {
    method: "POST",
    headers: { "content-type": "application/json", "x-booking-csrf-token": settings.b_csrf_token },
    body: JSON.stringify({
      operationName,
      variables: { input },
      extensions: { token: settings.b_csrf_token },
    }),
  });
  return (await response.json()).data;
}

function add(parent, tag, testId, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (testId) element.dataset.testid = testId;
  element.textContent = text ?? "";
  return element;
}

function addCard(panel, review) {
  const card = add(panel, "div", "review-card");
  const day = { dateStyle: "long", timeZone: "UTC" };
  const shown = {
    "review-title": review.textDetails.title,
    "review-date": review.reviewedDate &&
      `Reviewed: ${new Date(review.reviewedDate * 1000).toLocaleDateString("en-GB", day)}`,
    "review-score": review.reviewScore,
    "review-room-name": review.bookingDetails.roomType.name,
    "review-positive-text": review.textDetails.positiveText,
    "review-negative-text": review.textDetails.negativeText,
  };
  for (const [testId, text] of Object.entries(shown)) if (text) add(card, "div", testId, text);
  add(card, "hr");
}

async function showReviews(skip, sorter) {
  const input = { hotelId: settings.hotel, ufi: settings.ufi, skip, limit: 10, sorter, filters: {} };
  const list = (await ask("ReviewList", input)).reviewListFrontend;
  const panel = document.getElementById("panel");
  panel.replaceChildren();
  const sorters = add(panel, "select", "reviews-sorter-component");
  sorters.append(new Option("Most relevant", "MOST_RELEVANT"), new Option("Newest", "NEWEST_FIRST"));
  sorters.value = sorter;
  sorters.onchange = () => showReviews(0, sorters.value);
  for (const review of list.reviewCard ?? []) addCard(panel, review);
  const next = add(panel, "button", null, "Next");
  next.setAttribute("aria-label", "Next page");
  next.disabled = !(skip + 10 < list.reviewsCount);
  next.onclick = () => showReviews(skip + 10, sorter);
}

async function showMoreResults() {
  const results = document.getElementById("results");
  window.onscroll = null;
  const { search } = (await ask("FullSearch", {
    location: { searchString: settings.city },
    pagination: { offset: results.children.length, rowsPerPage: 25 },
  })).searchQueries;
  for (const result of search.results) {
    const link = add(add(results, "div", "property-card"), "a", "title-link", result.displayName.text);
    link.href = `/hotel/xx/${result.basicPropertyData.pageName}.html`;
  }
  if (search.results.length) window.onscroll = showMoreResults;
}

if (settings.b_action === "searchresults") window.onscroll = showMoreResults;
document.querySelector("[data-testid=fr-read-all-reviews]")
  ?.addEventListener("click", () => showReviews(0, "MOST_RELEVANT"));
