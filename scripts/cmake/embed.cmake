# logicov_embed(TARGET NAME FILE) writes FILE's bytes and a final 0 to generated/NAME.inc:
#
#     static const unsigned char page_css[] = {
#     #include "page_css.inc"
#     };
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(WRITE ${OUTPUT} "${bytes}0\n")
  return()
endif()

function(logicov_embed target name file)
  set(output ${PROJECT_BINARY_DIR}/generated/${name}.inc)
  get_filename_component(input ${file} ABSOLUTE)
  add_custom_command(OUTPUT ${output} DEPENDS ${input} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${output})
endfunction()
