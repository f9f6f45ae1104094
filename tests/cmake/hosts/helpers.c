/* securec.h and acl_prof.h, from C. */
#include "acl/acl_prof.h"
#include "expect.h"
#include "securec.h"

static void copies(void) {
  char text[8] = "abcdefg";
  EXPECT(memcpy_s(text, 8, "xy", 2) == EOK && !strcmp(text, "xycdefg"));
  EXPECT(memcpy_s(text, 0, "xy", 2) == ERANGE && memcpy_s(NULL, 8, "xy", 2) == EINVAL);
  EXPECT(memmove_s(text, 8, text + 1, 3) == EOK && !strcmp(text, "ycddefg"));
  EXPECT(memcpy_s(text, 2, "xyz", 3) == ERANGE_AND_RESET && !memcmp(text, "\0\0dd", 4));
  EXPECT(memcpy_s(text, 3, text + 2, 3) == EOVERLAP_AND_RESET && !memcmp(text, "\0\0\0d", 4));
  EXPECT(memcpy_s(text, 4, NULL, 1) == EINVAL_AND_RESET && !text[3]);
  EXPECT(memset_s(text, 4, 'q', 5) == ERANGE_AND_RESET && !strcmp(text, "qqqqefg"));
}

static void strings(void) {
  char text[8];
  EXPECT(strcpy_s(text, 8, "12345678") == ERANGE_AND_RESET && !*text);
  EXPECT(strncpy_s(text, 8, "12345678", 3) == EOK && !strcmp(text, "123"));
  EXPECT(strcat_s(text, 8, "4567") == EOK && !strcmp(text, "1234567"));
  EXPECT(strncat_s(text, 8, "89", 1) == ERANGE_AND_RESET && !*text);
  EXPECT(sprintf_s(text, 8, "%d", 1234567) == 7 && sprintf_s(text, 7, "%d", 1234567) == -1);
  EXPECT(!*text && snprintf_s(text, 8, 3, "%d", 12345) == -1 && !strcmp(text, "123"));
  EXPECT(snprintf_truncated_s(text, 3, "%d", 12345) == 2 && !strcmp(text, "12"));
}

static void ranges(void) {
  uint32_t device = 0, range;
  aclprofTensorInfo info = {0};
  aclprofEventAttributes attributes = {1, sizeof attributes, 0, {&info}};
  aclprofConfig* config = aclprofCreateConfig(&device, 1, ACL_AICORE_NONE, NULL, ACL_PROF_MSPROFTX);
  void* stamp = aclprofCreateStamp();
  EXPECT(aclprofStart(config) && !aclprofInit(".", 1) && !aclprofStart(config));
  EXPECT(!aclprofRangePushEx(&attributes) && !aclprofRangePop() && aclprofRangePop());
  EXPECT(!aclprofRangeStart(stamp, &range) && !aclprofRangeStop(range) && aclprofRangeStop(range));
  EXPECT(aclprofStr2Id("a") == aclprofStr2Id("a") && aclprofStr2Id("a") != aclprofStr2Id("b"));
  EXPECT(!aclprofStop(config) && !aclprofDestroyConfig(config) && !aclprofFinalize());
}

int main(void) {
  copies();
  strings();
  ranges();
  return 0;
}
