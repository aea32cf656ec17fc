// Package document reads the Markdown of a plan, and holds the part of each gate that needs no database.
//
// A gate judges structure and never wording. It reads on past a fault, so that one run gives every finding.
//
// # How a document is read
//
// goldmark gives the tree. Its headings make an outline, in which a section goes by its name whatever its level,
// case, numbering or punctuation. The blocks under a heading become statements, and a statement that starts
// with a label, such as "Depends on:", is a field. Sections and statements that mean nothing to us are left alone.
package document
