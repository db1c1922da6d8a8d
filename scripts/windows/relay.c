// Stands in under Wine for the Windows build of a tool such as glslc.exe, by running
// the Linux build in the same folder. The Linux process cannot use Windows's pipes,
// so its three streams go through files.
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// Wine's own exports.
typedef char *UnixName(const wchar_t *path);
typedef LONG WINAPI Spawn(char **arguments, int wait);

static void *wine_export(const char *library, const char *name) {
	void *address = GetProcAddress(GetModuleHandleA(library), name);
	if (!address) {
		fprintf(stderr, "this Wine has no %s\n", name);
		exit(127);
	}
	return address;
}

static char *unix_name(const wchar_t *path) {
	return ((UnixName *)wine_export("kernel32", "wine_get_unix_file_name"))(path);
}

static char *unix_argument(const wchar_t *argument) {
	if (argument[0] && argument[1] == ':') return unix_name(argument);
	int size = WideCharToMultiByte(CP_UTF8, 0, argument, -1, NULL, 0, NULL, NULL);
	char *text = malloc(size);
	WideCharToMultiByte(CP_UTF8, 0, argument, -1, text, size, NULL, NULL);
	return text;
}

static void copy(FILE *from, FILE *to) {
	char buffer[65536];
	size_t size;
	while ((size = fread(buffer, 1, sizeof buffer, from)) > 0) fwrite(buffer, 1, size, to);
}

static void print_file(const wchar_t *path, FILE *to) {
	FILE *file = _wfopen(path, L"rb");
	copy(file, to);
	fclose(file);
}

int wmain(int count, wchar_t **arguments) {
	char **command = calloc(count + 9, sizeof *command);
	char **next = command;
	*next++ = "/bin/sh";
	*next++ = "-c";
	*next++ = "cd \"$1\" && exec <\"$2\" >\"$3\" 2>\"$4\" && shift 4 && exec \"$0\" \"$@\"";
	*next++ = PROGRAM;
	*next++ = unix_name(_wgetcwd(NULL, 0));

	wchar_t folder[MAX_PATH], streams[3][2 * MAX_PATH];
	GetTempPathW(MAX_PATH, folder);
	for (int i = 0; i < 3; i++) {
		swprintf(streams[i], 2 * MAX_PATH, L"%lsrelay-%lu-%d", folder, GetCurrentProcessId(), i);
		FILE *file = _wfopen(streams[i], L"wb");
		if (i == 0) {
			_setmode(_fileno(stdin), _O_BINARY);
			copy(stdin, file);
		}
		fclose(file);
		*next++ = unix_name(streams[i]);
	}

	// Messages and preprocessed text get Windows's line ends.
	int output_mode = _O_BINARY;
	for (int i = 1; i < count; i++) {
		if (wcscmp(arguments[i], L"-E") == 0) output_mode = _O_TEXT;
		*next++ = unix_argument(arguments[i]);
	}
	int status = ((Spawn *)wine_export("ntdll", "__wine_unix_spawnvp"))(command, TRUE);

	_setmode(_fileno(stdout), output_mode);
	print_file(streams[1], stdout);
	print_file(streams[2], stderr);
	for (int i = 0; i < 3; i++) DeleteFileW(streams[i]);
	return status;
}
