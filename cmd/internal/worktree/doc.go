// Package worktree gives each task a working tree and a branch of its own, lands the branch, and takes the tree back.
//
// Three rules hold throughout.
//   - Git is the record. A task's branch names its task, its target and its tree in git's settings, so any of them can be found again.
//     A tree that is lost is made again from the branch, and no other tree ever stands in for it.
//   - Nothing deletes or overwrites the only copy of anything. A tree with work of its own stays, and ignored files are kept for a time.
//   - Merges and reruns happen in a tree that no one else has been given.
//
// A repository's trees lie outside its checkout, in the folder that [FolderOf] names:
//
//	tree-1/          a task's, or a landing's
//	.spare/tree-2/   set up, and waiting to be moved back to tree-2
//	.notes/          what each tree is for, and what its set-up made
//	.tasks/          which tasks were given a worktree here
//	kept/            ignored files from trees that were removed
//
// The [Copy] trees in which proofs are judged lie beside that folder, in one whose name ends in -copies.
package worktree
