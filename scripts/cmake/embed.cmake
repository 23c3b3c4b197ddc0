# logicov_embed(TARGET NAME FILE...) writes the files' bytes and a final 0 to generated/NAME.inc:
#
#     static const unsigned char page_css[] = {
#     #include "page_css.inc"
#     };
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(input ${INPUTS})
    file(READ ${input} more HEX)
    string(APPEND bytes "${more}")
  endforeach()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(WRITE ${OUTPUT} "${bytes}0\n")
  return()
endif()

function(logicov_embed target name)
  set(output ${PROJECT_BINARY_DIR}/generated/${name}.inc)
  set(inputs)
  foreach(file ${ARGN})
    get_filename_component(input ${file} ABSOLUTE)
    list(APPEND inputs ${input})
  endforeach()
  add_custom_command(OUTPUT ${output} DEPENDS ${inputs} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${inputs}" -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${output})
endfunction()
