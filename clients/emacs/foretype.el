;;; foretype.el --- Complete code with Foretype, through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Eglot runs one server for a buffer, so Foretype is started by a command of
;; its own, and `eglot' still starts the language's usual server.

;;; Code:

(require 'eglot)

(defvar foretype-program "foretype"
  "The name or the path of the program.")

;;;###autoload
(defun foretype ()
  "Complete with Foretype in this project's buffers of this major mode."
  (interactive)
  (let ((eglot-server-programs `((,major-mode ,foretype-program "serve"))))
    (call-interactively #'eglot)))

(defun foretype-status ()
  "Say why there was no suggestion, and what the model is doing."
  (interactive)
  (let ((server (or (eglot-current-server) (user-error "Start Foretype with M-x foretype"))))
    (jsonrpc-async-request server :workspace/executeCommand '(:command "foretype.status"))))

(provide 'foretype)
;;; foretype.el ends here
