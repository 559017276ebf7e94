// launch/test.h, for a test that also uses the host's API.
#ifndef TILEKEY_ASCENDC_LAUNCH_TEST_WITH_HOST_H
#define TILEKEY_ASCENDC_LAUNCH_TEST_WITH_HOST_H

#include <tilekey/ascendc/host/test.h>

#include <tilekey/ascendc/launch/with_host.h>

#include <tilekey/ascendc/launch/test.h>

#endif
