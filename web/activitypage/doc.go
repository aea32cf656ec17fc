// Package activitypage shows a workspace's feed.
package activitypage
