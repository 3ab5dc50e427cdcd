/* A stand-in for Hadoop's libhdfs over the folder $STAND_IN_HDFS, since no package registry has HDFS.
 *
 * Arrow loads it in place of the real one, so its own HDFS client is what the tests run. It keeps the ways
 * in which HDFS differs from a disk: a rename replaces nothing, a failed rename or deletion is EIO whatever
 * its cause, times are in whole seconds, and listed names are URLs. It has no blocks, leases or users. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define URL "hdfs://127.0.0.1:8020"
#define ON_DISK(path) on_disk((char[PATH_MAX]){0}, path)
#define FD(file) ((int)(intptr_t)(file))

typedef struct { /* hdfsFileInfo, field for field. */
  int kind;
  char *name;
  time_t modified;
  int64_t size;
  short replication;
  int64_t block_size;
  char *owner, *group;
  short permissions;
  time_t accessed;
} Info;

static char *on_disk(char *buffer, const char *path) {
  snprintf(buffer, PATH_MAX, "%s%s", getenv("STAND_IN_HDFS"), path);
  return buffer;
}

static int or_eio(int result) {
  if (result) errno = EIO;
  return result;
}

static int describe(Info *info, const char *path) {
  struct stat found;
  if (stat(ON_DISK(path), &found)) return -1;
  *info = (Info){S_ISDIR(found.st_mode) ? 'D' : 'F', NULL, found.st_mtime, found.st_size, 1, 1 << 27, "", ""};
  return asprintf(&info->name, URL "%s", path) < 0;
}

/* A builder and a connection only record whether the host is one that exists. */
void *hdfsNewBuilder(void) { return calloc(1, 1); }
void hdfsBuilderSetNameNode(char *known, const char *host) {
  *known = !strcmp(host, "default") || !strcmp(host, "hdfs://127.0.0.1");
}
void *hdfsBuilderConnect(char *known) { return *known ? known : NULL; }

/* Arrow insists on these, and entaug depends on none. */
#define UNUSED(name) int name() { return 0; }
UNUSED(hdfsBuilderSetNameNodePort) UNUSED(hdfsBuilderSetUserName) UNUSED(hdfsBuilderSetKerbTicketCachePath)
UNUSED(hdfsBuilderSetForceNewInstance) UNUSED(hdfsBuilderConfSetStr) UNUSED(hdfsDisconnect)
UNUSED(hdfsGetCapacity) UNUSED(hdfsGetUsed) UNUSED(hdfsChown) UNUSED(hdfsChmod) UNUSED(hdfsFlush)

char *hdfsGetWorkingDirectory(void *fs, char *buffer, size_t size) { return strncpy(buffer, URL "/user", size); }
int hdfsExists(void *fs, const char *path) { return access(ON_DISK(path), F_OK); }
int hdfsDelete(void *fs, const char *path, int recursive) { return or_eio(remove(ON_DISK(path))); }

int hdfsRename(void *fs, const char *from, const char *to) {
  return or_eio(renameat2(AT_FDCWD, ON_DISK(from), AT_FDCWD, ON_DISK(to), RENAME_NOREPLACE));
}

int hdfsCreateDirectory(void *fs, const char *path) {
  char *full = ON_DISK(path);
  for (char *slash = full; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    mkdir(full, 0777);
  }
  return mkdir(full, 0777) && errno != EEXIST ? -1 : 0;
}

Info *hdfsGetPathInfo(void *fs, const char *path) {
  Info found;
  return describe(&found, path) ? NULL : memcpy(malloc(sizeof found), &found, sizeof found);
}

Info *hdfsListDirectory(void *fs, const char *path, int *count) {
  DIR *folder = opendir(ON_DISK(path));
  Info *all = NULL;
  *count = 0;
  if (!folder) return NULL;
  for (struct dirent *entry; (entry = readdir(folder));) {
    char child[PATH_MAX];
    if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
    snprintf(child, PATH_MAX, "%s/%s", strcmp(path, "/") ? path : "", entry->d_name);
    all = realloc(all, (*count + 1) * sizeof *all);
    *count += !describe(all + *count, child);
  }
  closedir(folder);
  errno = 0;
  return all;
}

void hdfsFreeFileInfo(Info *all, int count) {
  while (count--) free(all[count].name);
  free(all);
}

void *hdfsOpenFile(void *fs, const char *path, int flags, int buffer, short replication, int32_t block_size) {
  int fd = open(ON_DISK(path), flags & O_WRONLY ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0666);
  return fd < 0 ? NULL : (void *)(intptr_t)fd;
}

int hdfsCloseFile(void *fs, void *file) { return close(FD(file)); }
int hdfsSeek(void *fs, void *file, int64_t at) { return lseek(FD(file), at, SEEK_SET) < 0 ? -1 : 0; }
int64_t hdfsTell(void *fs, void *file) { return lseek(FD(file), 0, SEEK_CUR); }
int32_t hdfsRead(void *fs, void *file, void *data, int32_t size) { return read(FD(file), data, size); }
int32_t hdfsWrite(void *fs, void *file, const void *data, int32_t size) { return write(FD(file), data, size); }
int32_t hdfsPread(void *fs, void *file, int64_t at, void *data, int32_t size) {
  return pread(FD(file), data, size, at);
}
