// Package split divides a change into tests and work, as one check sees it, and makes the two mixtures that a proof runs that check on.
//
// Tests are:
//   - test files, fixtures and helpers, by each ecosystem's conventions;
//   - test runners' settings and hooks, and the parts of package.json, pyproject.toml, setup.cfg and Cargo.toml that are such;
//   - what the check executes to reach them, such as its script or the Makefile, and any new file that shadows one of these;
//   - the tests inside Rust, Python and Vitest source files.
//
// Work is the rest: source, dependencies, a file that a check only reads, and a program whose output is tested or that a test calls.
//
// A test that is taken for work could be edited unseen, while work that is taken for a test only makes a proof weak, or holds it. So doubt goes to tests.
// All paths are from the top of the working tree.
package split
