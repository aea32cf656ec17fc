package lifecycle_test

import (
	"os"
	"testing"

	"github.com/sinaris/sinaris/db/dbtest"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }
