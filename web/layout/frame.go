package layout

import (
	"fmt"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/web/urls"
)

// Frame is what every page has around its content.
type Frame struct {
	// Static is the path under which the style sheets and scripts are served.
	Static string
	// URL is where the page can be fetched again, which a POST's own address is not.
	URL        string
	Actor      domain.Actor
	Links      urls.Links
	Workspaces []workspace.Workspace
	// Seq is the last event that the page is sure to reflect.
	Seq int64
	// RefreshIn is how long the page stays true if no event arrives.
	RefreshIn time.Duration
	// IsStill says that the page does not follow the feed.
	IsStill bool
	// Forecasts say what the page's forms would do to sessions.
	Forecasts []activation.Forecast
	// Notice is a refusal to show above the page.
	Notice *domain.Error
	// Needs is how many items the viewer's inbox has.
	Needs int
	Now   time.Time
}

// May reports whether the viewer has a permission.
func (frame Frame) May(permission domain.Permission) bool {
	return frame.Actor.Require(permission) == nil
}

func (frame Frame) titleWithCount(title string) string {
	if frame.Needs == 0 {
		return title
	}
	return fmt.Sprintf("(%d) %s", frame.Needs, title)
}

// FindURL is the page that finds things, in the workspace if there is one.
func (frame Frame) FindURL() string {
	if frame.Actor.Workspace == nil {
		return urls.FindPath
	}
	return frame.Links.Find()
}
