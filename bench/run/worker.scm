;;; worker.scm LIBRARY: answers each line "CASE COUNT" with a sum.

(use-modules (system foreign) (system foreign-library) (rnrs bytevectors))

(define lib (load-foreign-library (cadr (command-line))))
(define sql (load-foreign-library "libsqlite3.so.0" #:extensions '("")))

(define-syntax-rule (define-c library result name argument ...)
  (define name
    (foreign-library-function library (symbol->string 'name)
                              #:return-type result
                              #:arg-types (list argument ...))))

(define-c lib int two_ints int int)
(define-c lib long ten_arguments
  int double '* long float unsigned-int '* int double long)
(define-c lib int two_structs (list int int) (list double double))
(define-c lib long call_back '* int)
(define-c sql int sqlite3_open '* '*)
(define-c sql int sqlite3_prepare_v2 '* '* int '* '*)
(define-c sql int sqlite3_bind_int '* int int)
(define-c sql int sqlite3_bind_double '* int double)
(define-c sql int sqlite3_bind_text '* int '* int '*)
(define-c sql int sqlite3_step '*)
(define-c sql int sqlite3_column_int '* int)
(define-c sql double sqlite3_column_double '* int)
(define-c sql int sqlite3_reset '*)

(define statement
  (let ((out (bytevector->pointer (make-bytevector (sizeof '*)))))
    (sqlite3_open (string->pointer ":memory:") out)
    (sqlite3_prepare_v2 (dereference-pointer out)
                        (string->pointer "select ?1 + 1, ?2 * 2, length (?3)")
                        -1 out %null-pointer)
    (dereference-pointer out)))
(define text (string->pointer "text"))
(define point (make-c-struct (list int int) '(1 2)))
(define size (make-c-struct (list double double) '(3.0 4.0)))
(define adder (procedure->pointer int (lambda (a b) (+ a b)) (list int int)))

(define-syntax-rule (sum-over i count term)
  (let loop ((i 0) (total 0))
    (if (< i count) (loop (+ i 1) (+ total term)) total)))

(define (query i)
  (sqlite3_bind_int statement 1 i)
  (sqlite3_bind_double statement 2 1.5)
  (sqlite3_bind_text statement 3 text 4 %null-pointer)
  (sqlite3_step statement)
  (let ((sum (+ (sqlite3_column_int statement 0)
                (inexact->exact (sqlite3_column_double statement 1))
                (sqlite3_column_int statement 2))))
    (sqlite3_reset statement)
    sum))

(define (run name count)
  (case name
    ((ints) (sum-over i count (two_ints i 1)))
    ((ten) (sum-over i count
                     (ten_arguments i 2.0 text 4 5.0 6 %null-pointer 8 9.0 10)))
    ((structs) (sum-over i count (two_structs point size)))
    ((callback) (call_back adder count))
    ((sqlite) (sum-over i count (query i)))))

(let loop ((name (read)))
  (unless (eof-object? name)
    (display (run name (read)))
    (newline)
    (force-output)
    (loop (read))))
