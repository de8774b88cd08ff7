# CPack runs this on the staged files. Their folders were made under the builder's umask.
execute_process(COMMAND chmod -R go+rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
