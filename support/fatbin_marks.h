/* The comments that `minicuc -fatbin` puts after the PTX, for NVRTC and the driver API. See docs/ptx-metadata.md. */
#ifndef MINICU_SUPPORT_FATBIN_MARKS_H
#define MINICU_SUPPORT_FATBIN_MARKS_H

#define FATBIN_MARK "\n// minicu fatbin "
#define LOWERED_NAME_MARK "// minicu lowered "

#endif
