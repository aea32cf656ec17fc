// Package web has no code of its own. The packages below it render the Hub's pages, as templ components with typed arguments.
//
// Each page has a package, such as boardpage, and none of those imports another. What they share is in these,
// each of which imports only earlier ones:
//
//   - urls: the address of every page and form
//   - diagram: the layout of a graph
//   - ui: buttons, forms, times, icons, diffs and Markdown
//   - layout: the frame around a page
//   - parts: records that several pages show
//
// Every page works as links and forms. The scripts in assets only fetch a page's own URL again and patch
// what differs, guided by these attributes:
//
//   - id matches an element between the two versions
//   - data-keep leaves a form as it is, draft included, until it is submitted
//   - data-hold leaves an element as it is during live updates only
//   - on body, data-url is the page's own URL, data-socket and data-seq its feed and cursor,
//     and data-refresh-in the milliseconds until it goes stale with no event
package web
