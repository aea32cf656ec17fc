// Package pipeline runs pipelines on the user's machine, from their definitions to an applied patch.
//
// [Start] and [Resume] schedule a run's steps, and keep in a [Folder] what it needs to be resumed. A run is one more agent session:
// it claims, proves and completes its task through package work. The Hub records it, scores its patch and holds that for approval.
// No file of the checkout changes until [Apply], and [RollBack] undoes that.
//
// A run that stops short, or ends with no patch, gives its task back.
package pipeline
