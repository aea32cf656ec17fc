package task_test

import (
	"os"
	"testing"

	"github.com/sinaris/sinaris/db/dbtest"
	. "github.com/sinaris/sinaris/domain/domaintest"
)

func TestMain(m *testing.M) {
	SeedProperties("25")
	os.Exit(dbtest.Main(m))
}
