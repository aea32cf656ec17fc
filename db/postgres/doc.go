// Package postgres runs a private Postgres cluster in a folder, with no set-up.
//
// The cluster has no TCP port. It listens on a Unix socket in a directory that only its user can enter.
//
// # Who is running
//
// Every process of the cluster inherits a descriptor of the cluster's folder, with an flock on it.
// The kernel therefore says whether any of them lives, and pid files are never believed: a free lock
// means a stale one, and a held lock means that the socket's peer is the process to stop.
//
// # Root
//
// Postgres refuses to run as root, so root runs it as the "postgres" account, or else as "nobody".
// That account usually cannot enter root's home. It reaches the folder through the inherited
// descriptor instead, and the folders above stay closed.
package postgres
