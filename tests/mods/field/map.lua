--- Grass, with patches of { symbol, left, top, right, bottom } laid over it in order.
return function(width, height, patches)
  local rows = {}
  for y = 0, height - 1 do
    local row = {}
    for x = 0, width - 1 do
      row[x + 1] = "."
      for _, patch in ipairs(patches) do
        if x >= patch[2] and y >= patch[3] and x <= patch[4] and y <= patch[5] then row[x + 1] = patch[1] end
      end
    end
    rows[y + 1] = table.concat(row)
  end
  return rows
end
