/* A run's status: the one word that a grader looks at first. */
#include "report/report.h"
#include "support/base.h"

const char *report_status_name(ReportStatus status) {
    switch (status) {
    case REPORT_OK: return "ok";
    case REPORT_COMPILE_ERROR: return "compile-error";
    case REPORT_FINDING: return "finding";
    case REPORT_WRONG_RESULT: return "wrong-result";
    case REPORT_TIMEOUT: return "timeout";
    case REPORT_MISMATCH: return "mismatch";
    case REPORT_ENVIRONMENT: return "environment";
    case REPORT_INTERNAL: return "internal";
    }
    UNREACHABLE();
}

ReportStatus report_status_of_findings(MinicuContext *context) {
    ReportStatus status = REPORT_OK;
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++) {
        if (finding->severity != MINICU_SEVERITY_ERROR)
            continue;
        // These say why the run ended, which matters more than what was found on the way.
        if (finding->kind == MINICU_FINDING_TIMEOUT)
            return REPORT_TIMEOUT;
        if (finding->kind == MINICU_FINDING_COMPILE || finding->kind == MINICU_FINDING_UNSUPPORTED)
            return REPORT_COMPILE_ERROR;
        status = REPORT_FINDING;
    }
    return status;
}
